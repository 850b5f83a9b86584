package dev.kiln.runtime.launch;

import dev.kiln.Event;
import dev.kiln.Program;
import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.device.KilnQueue;
import java.util.List;

/** Launches a kernel that was built at run time in the way that a launcher's kernels are. */
public final class BuiltKernel {
  private final LinkedKernel linked;
  private final Job.Body body;

  /** The inputs name only primitives and Kiln's own classes. */
  public BuiltKernel(OpenClC.Entry entry, List<Input> inputs) {
    String name = entry.signature().name();
    KernelSpec spec = KernelSpec.built(name, inputs, entry.limits().required());
    linked =
        new LinkedKernel(
            Program.class,
            name,
            spec,
            new ClassNames(Program.class, Program.class.getName()),
            variant -> "");
    body =
        new Job.Body(
            Program.class,
            ending -> "",
            (receiver, arguments, span) -> {
              throw new AssertionError(name + " has no Java form");
            },
            null,
            entry);
  }

  public void run(KilnQueue queue, Range range, Object[] arguments) {
    new Launch(linked, body, queue, range).run(arguments);
  }

  public Event start(KilnQueue queue, Range range, Object[] arguments, Event[] after) {
    return new Launch(linked, body, queue, range).start(arguments, after);
  }
}
