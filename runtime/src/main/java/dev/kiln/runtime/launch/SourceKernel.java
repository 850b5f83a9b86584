package dev.kiln.runtime.launch;

import dev.kiln.Event;
import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.KernelSpec.FixedLocal;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.source.SourceTree;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.backend.Recent;
import dev.kiln.runtime.device.KilnDevice;
import dev.kiln.runtime.device.KilnQueue;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs the hand-written OpenCL C of a launcher's kernel. Its parameters can depend on the device
 * and on specialised values, so each build is paired with the Java method anew.
 */
final class SourceKernel {
  private static final int MOST_SPECIALISATIONS = 256;

  /** A built kernel, and how each of its parameters gets a value from the launcher's arguments. */
  private record Paired(BuiltKernel kernel, List<Function<Object[], Object>> values) {
    Object[] pick(Object[] arguments) {
      Object[] picked = new Object[values.size()];
      for (int i = 0; i < picked.length; i++) {
        picked[i] = values.get(i).apply(arguments);
      }
      return picked;
    }
  }

  /** Read once for each run. Maven and Gradle do not run javac when only a resource changes. */
  final SourceTree source;

  private final LinkedKernel twin;
  private final KernelSpec.HandWritten written;
  private final ClassNames classes;
  private final Map<KilnDevice, Recent<Map<String, Object>, Paired>> built =
      new ConcurrentHashMap<>();

  SourceKernel(LinkedKernel twin, ClassNames classes, MethodHandles.Lookup lookup, Class<?> owner) {
    this.twin = twin;
    this.classes = classes;
    written = Objects.requireNonNull(twin.spec.handWritten());
    List<String> files = written.files();
    try {
      source = SourceTree.read(owner.getPackageName(), files, path -> read(lookup, owner, path));
    } catch (IOException e) {
      throw new KilnException("Cannot read " + files + " for " + owner.getName(), e);
    }
    for (int i = 0; i < files.size(); i++) {
      if (!source.texts().containsKey(source.roots().get(i))) {
        throw new KilnException(
            "%s is missing. Package it as a resource of %s."
                .formatted(files.get(i), owner.getName()));
      }
    }
  }

  void run(KilnQueue queue, Range range, Object[] arguments) {
    Range fitted = twin.fit(range, queue.device());
    Paired paired = paired(queue.device(), twin.values(null, arguments, 0, range));
    paired.kernel().run(queue, fitted, paired.pick(arguments));
  }

  Event start(KilnQueue queue, Range range, Object[] arguments, Event[] after) {
    Range fitted = twin.fit(range, queue.device());
    Paired paired = paired(queue.device(), twin.values(null, arguments, 0, range));
    return paired.kernel().start(queue, fitted, paired.pick(arguments), after);
  }

  private Paired paired(KilnDevice device, Object[] arguments) {
    Map<String, Object> macros = new TreeMap<>();
    for (int i = 0; i < arguments.length; i++) {
      if (twin.inputs[i].spec.use() == Input.Use.SPECIAL) {
        macros.put(twin.inputs[i].spec.name(), arguments[i]);
      }
    }
    return built
        .computeIfAbsent(device, unused -> new Recent<>(MOST_SPECIALISATIONS))
        .get(macros, () -> pair(build(device, macros)));
  }

  private OpenClC.Entry build(KilnDevice device, Map<String, Object> macros) {
    for (LinkedInput input : twin.inputs) {
      if (input.elementType.javaType() == double.class && !device.supportsDouble()) {
        throw new KilnException(
            "%s cannot run on %s, which has no double precision (cl_khr_fp64)."
                .formatted(twin.name, device.name()));
      }
    }
    String name = written.entry();
    OpenClC compiler = device.memory().backend().openClC("compile OpenCL C");
    OpenClC.Built program = compiler.build(name, source, macros, twin.spec.fast());
    program.release(); // Its kernels keep it alive.
    return program.entries().stream()
        .filter(entry -> entry.signature().name().equals(name))
        .findFirst()
        .orElseThrow(() -> misfit("it defines no kernel " + name));
  }

  private Paired pair(OpenClC.Entry entry) {
    List<SourceParameter> slots = SourceParameter.of(twin.name, entry);
    int needed = 0;
    for (LinkedInput input : twin.inputs) {
      needed += input.spec.use() == Input.Use.SPECIAL ? 0 : 1;
    }
    List<String> names = new ArrayList<>();
    List<Class<?>> types = new ArrayList<>();
    List<Function<Object[], Object>> values = new ArrayList<>();
    int inBody = written.locals().size() - (slots.size() - needed);
    for (int i = 0; i <= twin.inputs.length; i++) {
      for (FixedLocal local : written.locals()) {
        // The OpenCL C may take such memory as a parameter, or declare it in its body.
        Class<?> type = classes.load(local.type().javaName());
        if (local.before() != i || slots.size() - types.size() <= needed) {
          continue;
        }
        SourceParameter slot = slots.get(types.size());
        boolean sure = inBody <= 0 || slot.name().equals(local.name());
        if (slot.misfit(type, true).isEmpty() && (sure || !isParameter(slot.name()))) {
          int length = sure ? local.length() : longestLike(local);
          names.add(local.name());
          types.add(type);
          values.add(arguments -> length);
        } else {
          inBody--;
        }
      }
      if (i < twin.inputs.length && twin.inputs[i].spec.use() != Input.Use.SPECIAL) {
        if (types.size() == slots.size()) {
          throw misfit("it has no parameter for " + twin.inputs[i].spec.name());
        }
        check(slots.get(types.size()), twin.inputs[i]);
        names.add(twin.inputs[i].spec.name());
        types.add(twin.inputs[i].type);
        int position = i;
        values.add(arguments -> arguments[position]);
        needed--;
      }
    }
    if (types.size() < slots.size()) {
      throw misfit("Java has no parameter for '" + slots.get(types.size()) + "'");
    }
    return new Paired(new BuiltKernel(twin.name, entry, names, types), values);
  }

  private boolean isParameter(String name) {
    return written.locals().stream().anyMatch(local -> local.name().equals(name))
        || Arrays.stream(twin.inputs).anyMatch(input -> input.spec.name().equals(name));
  }

  /** Where no name tells which of several is meant, too much memory does no harm. */
  private int longestLike(FixedLocal local) {
    return written.locals().stream()
        .filter(other -> other.type().equals(local.type()))
        .mapToInt(FixedLocal::length)
        .reduce(0, Math::max);
  }

  private void check(SourceParameter slot, LinkedInput input) {
    String misfit = slot.launcherMisfit(input.type, input.spec.use() == Input.Use.LOCAL);
    if (misfit.isEmpty()) {
      return;
    }
    // The build does not see layouts, so such a record is no sign of a changed file.
    throw input.elementType.javaType().isRecord()
        ? slot.refusal(misfit, input.type.getSimpleName())
        : misfit("'%s' takes %s, not %s".formatted(slot, misfit, input.type.getSimpleName()));
  }

  private OpenClException misfit(String why) {
    return new OpenClException(
        "CL_INVALID_KERNEL_DEFINITION",
        "%s does not fit %s: %s. Give both the same parameters, and recompile the class."
            .formatted(String.join(", ", written.files()), twin.name, why));
  }

  /**
   * A named module shows the resources in its packages only to its own code, such as a launcher.
   */
  private static byte @Nullable [] read(MethodHandles.Lookup lookup, Class<?> owner, String path)
      throws IOException {
    var type = MethodType.methodType(InputStream.class, String.class);
    try (var in =
        (InputStream)
            lookup
                .findVirtual(Class.class, "getResourceAsStream", type)
                .invoke(owner, "/" + path)) {
      return in == null ? null : in.readAllBytes();
    } catch (Throwable e) {
      throw new IOException(path, e);
    }
  }
}
