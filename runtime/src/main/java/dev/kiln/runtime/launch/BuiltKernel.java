package dev.kiln.runtime.launch;

import dev.kiln.Event;
import dev.kiln.Program;
import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.device.KilnQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Launches a kernel that was built at run time in the way that a launcher's kernels are. */
public final class BuiltKernel {
  private final LinkedKernel linked;
  private final Launch.Body body;

  /**
   * For arguments of types that fit its {@linkplain SourceParameter slots}.
   *
   * @param name what errors call it
   * @param names what they call its arguments
   */
  public BuiltKernel(String name, OpenClC.Entry entry, List<String> names, List<Class<?>> types) {
    List<SourceParameter> slots = SourceParameter.of(name, entry);
    List<Input> inputs = new ArrayList<>();
    Map<String, Class<?>> classes = new HashMap<>();
    for (int i = 0; i < slots.size(); i++) {
      inputs.add(slots.get(i).input(i, names.get(i), types.get(i)));
      classes.put(inputs.get(i).type().javaName(), types.get(i));
    }
    OpenClC.Limits limits = entry.limits();
    KernelSpec spec =
        KernelSpec.built(entry.signature().name(), inputs, limits.required(), limits.localBytes());
    linked = new LinkedKernel(Program.class, name, spec, new ClassNames(classes), variant -> "");
    // A launch that is held back must not keep the classes of its records loaded.
    Class<?> owner =
        types.stream()
            .filter(type -> type.getClassLoader() != null)
            .filter(type -> !type.getClassLoader().equals(Program.class.getClassLoader()))
            .findFirst()
            .orElse(Program.class);
    body =
        new Launch.Body(
            owner,
            (receiver, arguments, span) -> {
              throw new AssertionError(name + " has no Java form");
            },
            null,
            entry);
  }

  public void run(KilnQueue queue, Range range, Object[] arguments) {
    new Submitter(linked, body, queue, range).run(1, pass -> arguments);
  }

  public Event start(KilnQueue queue, Range range, Object[] arguments, Event[] after) {
    return new Submitter(linked, body, queue, range).start(arguments, after);
  }
}
