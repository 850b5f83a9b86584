package dev.kiln.runtime.launch;

import dev.kiln.Buffer;
import dev.kiln.CommandQueue;
import dev.kiln.Event;
import dev.kiln.Kept;
import dev.kiln.KilnException;
import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.source.SourceText;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.device.KilnDevice;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.spi.Kernels;
import dev.kiln.spi.Launches;
import dev.kiln.spi.Loop;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.CodeSource;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Kernels}. It reads and links nothing before it is needed. */
public final class CompiledClass implements Kernels {
  /** The one version of launchers that this runtime runs. */
  private static final int LAUNCHERS = 2;

  /** The launcher's. Holding it is what keeps its rights granted. */
  private final MethodHandles.Lookup lookup;

  private final int version;
  private final Class<?> owner;
  private final String stem;
  private final String fingerprint;
  private final Map<String, LinkedKernel> kernels = new ConcurrentHashMap<>();
  private final Map<String, SourceKernel> handWritten = new ConcurrentHashMap<>();
  private volatile @Nullable Resources resources;

  public CompiledClass(
      int version, MethodHandles.Lookup lookup, Class<?> owner, String stem, String fingerprint) {
    this.lookup = lookup;
    this.version = version;
    this.owner = owner;
    this.stem = stem;
    this.fingerprint = fingerprint;
    PrivateAccess.grant(lookup);
  }

  @Override
  public void checkVersion() {
    if (version != LAUNCHERS) {
      CodeSource jar = lookup.lookupClass().getProtectionDomain().getCodeSource();
      throw new KilnException(
          ("%s in %s was built by another version of Kiln: it has format %s, and this runtime"
                  + " runs format %s. Rebuild it with the processor of this runtime's version,"
                  + " or get a release of it that was built so.")
              .formatted(
                  owner.getName(),
                  jar == null ? owner.getClassLoader() : jar.getLocation(),
                  version,
                  LAUNCHERS));
    }
  }

  @Override
  public @Nullable Object run(
      String kernel,
      Loop loop,
      @Nullable BinaryOperator<Object> combine,
      CommandQueue queue,
      @Nullable Object receiver,
      Range range,
      Object[] arguments) {
    LinkedKernel linked = linked(kernel);
    KilnQueue own = KilnQueue.of(queue);
    if (runsSource(linked, own)) {
      handWritten(linked).run(own, range, arguments);
      return null;
    }
    var body = new Launch.Body(owner, loop, combine, receiver);
    return new Submitter(linked, body, own, range).run(1, pass -> arguments);
  }

  /**
   * Refuses a launch of one kernel for the dependences that another would have. It runs nothing.
   */
  public void refuseAs(
      String kernel, String other, CommandQueue queue, Range range, Object[] arguments) {
    LinkedKernel linked = linked(other);
    Object[] values = linked.values(null, arguments, 0, range);
    try (var arrays = new LaunchArrays(KilnQueue.of(queue).device(), linked.inputs)) {
      arrays.bindInputs(values);
      var bound = new BoundInputs(linked.inputs, range, values, arrays);
      bound.refuse(label(kernel), linked.dependences(linked.built.terms.evaluate(bound::valueOf)));
    }
  }

  /** Runs the kernel of a chain over a range that is not empty. */
  public @Nullable Object runChain(
      String kernel, Launch.Body body, CommandQueue queue, Range range, Object[] arguments) {
    LinkedKernel linked = linked(kernel);
    KilnQueue own = KilnQueue.of(queue);
    Object[] values =
        linked.inPlace.maySuit(own.device()) ? linked.values(null, arguments, 0, range) : null;
    return values != null && linked.inPlace.suit(own.device().residency(), range, values)
        ? linked.inPlace.run(own, body, range, arguments, values)
        : new Submitter(linked, body, own, range).run(values, 1, pass -> arguments);
  }

  /** Runs passes of a kernel that differ only in scalars. Its arrays are copied once for all. */
  public void runPasses(
      String kernel,
      Loop loop,
      CommandQueue queue,
      Object receiver,
      Range range,
      long passes,
      LongFunction<Object[]> arguments) {
    var body = new Launch.Body(owner, loop, null, receiver);
    new Submitter(linked(kernel), body, KilnQueue.of(queue), range).run(passes, arguments);
  }

  @Override
  public Event start(
      String kernel,
      Loop loop,
      @Nullable BinaryOperator<Object> combine,
      CommandQueue queue,
      @Nullable Object receiver,
      Range range,
      Object[] arguments,
      Event[] after) {
    LinkedKernel linked = linked(kernel);
    KilnQueue own = KilnQueue.of(queue);
    if (runsSource(linked, own)) {
      return handWritten(linked).start(own, range, arguments, after);
    }
    var body = new Launch.Body(owner, loop, combine, receiver);
    return new Submitter(linked, body, own, range).start(arguments, after);
  }

  @Override
  public Kept resident(CommandQueue queue, Object receiver) {
    KilnDevice device = KilnQueue.of(queue).device();
    Set<Object> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
    for (KernelSpec kernel : resources().description().kernels()) {
      for (LinkedInput input : linked(kernel.name()).inputs) {
        boolean buffer = input.spec.source() == Input.Source.FIELD && input.type.isArray();
        Object array = buffer ? input.read(receiver) : null;
        if (array != null && arrays.add(array)) {
          HostArray host = HostArray.withNullRows(array);
          if (input.spec.deviceOnly()) {
            device.residency().pin(host);
          }
        }
      }
    }
    for (Field field : buffersOfCallers()) {
      Object array = ShownFields.get(field, receiver);
      if (array != null
          && arrays.add(array)
          && field.getAnnotation(Buffer.class).value() == Buffer.Kind.DEVICE_ONLY) {
        device.residency().pin(HostArray.withNullRows(array));
      }
    }
    return device.keep(arrays.toArray());
  }

  /** A kernel that takes functions is compiled at its calls, so it may use any of the buffers. */
  private List<Field> buffersOfCallers() {
    boolean open =
        Stream.of(lookup.lookupClass().getDeclaredFields())
            .anyMatch(field -> field.getType() == Launches.class);
    return Stream.<Class<?>>iterate(owner, type -> open && type != null, Class::getSuperclass)
        .flatMap(type -> Stream.of(type.getDeclaredFields()))
        .filter(
            field ->
                field.isAnnotationPresent(Buffer.class)
                    && !Modifier.isStatic(field.getModifiers())
                    && field.getType().isArray()
                    && PrivateAccess.open(field))
        .toList();
  }

  @Override
  public String source() {
    return resources().description().kernels().stream()
        .filter(KernelSpec::isHandWritten)
        .flatMap(kernel -> handWritten(linked(kernel.name())).source.texts().entrySet().stream())
        .map(file -> "\n" + SourceText.part(file.getKey(), file.getValue()))
        .distinct()
        .reduce(resources().source(), String::concat);
  }

  /** The class of the kernels. */
  public Class<?> owner() {
    return owner;
  }

  /** A debugger can replace a class's code, and its later calls then name another build. */
  public boolean isOfOneBuildWith(CompiledClass other) {
    return fingerprint.equals(other.fingerprint);
  }

  /** What errors call a kernel. */
  public String label(String kernel) {
    String name = owner.getName();
    return (owner.isAnonymousClass()
            ? name.substring(name.lastIndexOf('.') + 1)
            : owner.getSimpleName())
        + "."
        + kernel;
  }

  public boolean has(String kernel) {
    return resources().kernel(kernel) != null;
  }

  /** The rights of the launcher, or of the class with a chain. */
  public MethodHandles.Lookup lookup() {
    return lookup;
  }

  /** The class of one of a kernel's inputs. */
  public Class<?> typeOf(String kernel, int input) {
    return linked(kernel).inputs[input].type;
  }

  /** The class of a reduction's result. */
  public @Nullable Class<?> resultOf(String kernel) {
    Class<?> array = linked(kernel).resultArray;
    return array == null ? null : array.componentType();
  }

  /** Makes a field accessible with the launcher's rights. A lookup alone cannot set a final one. */
  public void open(Field field) {
    var type = MethodType.methodType(void.class, boolean.class);
    try {
      lookup.findVirtual(Field.class, "setAccessible", type).invoke(field, true);
    } catch (Throwable e) {
      throw new KilnException("Kiln cannot reach " + field + ": " + e.getMessage(), e);
    }
  }

  /** The most items in a group that suit every variant of a kernel that is not specialised. */
  public int largestGroup(String name, CommandQueue queue) {
    LinkedKernel kernel = linked(name);
    Backend backend = KilnQueue.of(queue).device().memory().backend();
    LinkedVariants plan = kernel.adaptations.plan(backend, host -> 0);
    return plan.variants.list().stream()
        .mapToInt(variant -> backend.largestGroup(new UnboundVariant(kernel, plan, variant)))
        .min()
        .orElseThrow();
  }

  /** What the description says of a kernel. */
  public KernelSpec spec(String name) {
    return linked(name).spec;
  }

  private static boolean runsSource(LinkedKernel kernel, KilnQueue queue) {
    return kernel.spec.isHandWritten() && !queue.device().memory().backend().runsInJava();
  }

  private SourceKernel handWritten(LinkedKernel twin) {
    return handWritten.computeIfAbsent(
        twin.name, name -> new SourceKernel(twin, resources().classes(), lookup, owner));
  }

  /** Linking can initialise classes, which can launch kernels, so it runs under no lock. */
  private LinkedKernel linked(String name) {
    LinkedKernel kernel = kernels.get(name);
    if (kernel != null) {
      return kernel;
    }
    Resources loaded = resources();
    KernelSpec spec = loaded.kernel(name);
    if (spec == null) {
      throw Resources.stale(owner, "their description lacks " + name);
    }
    var fresh =
        new LinkedKernel(
            owner,
            label(name),
            spec,
            loaded.classes(),
            variant -> variant.program(loaded.source().lines().toList()));
    return kernels.computeIfAbsent(name, unused -> fresh);
  }

  private Resources resources() {
    Resources loaded = resources;
    if (loaded == null) {
      checkVersion(); // Launchers of version 1 do not ask when they are created.
      loaded = Resources.load(owner, stem, fingerprint);
      resources = loaded;
    }
    return loaded;
  }
}
