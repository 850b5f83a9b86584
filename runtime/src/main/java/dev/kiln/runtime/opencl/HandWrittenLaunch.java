package dev.kiln.runtime.opencl;

import dev.kiln.Sampler;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.description.Variant.Argument;
import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.OpenClC.Formal;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.layout.Struct;
import dev.kiln.runtime.opencl.Window.Part;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jocl.cl_event;

/**
 * One launch of hand-written OpenCL C. Such a kernel neither guards its range nor takes offsets, so
 * it gets exactly the range, and a {@link Window} on each array.
 */
final class HandWrittenLaunch implements Work {
  private final ClContext context;
  private final Launch launch;
  private ClKernel kernel;
  private final List<Formal> formals;
  private final Grid grid;

  HandWrittenLaunch(ClContext context, Launch launch) {
    this.context = context;
    this.launch = launch;
    var built = (ClProgram.Kernel) Objects.requireNonNull(launch.body().receiver());
    kernel = built.kernel();
    formals = built.signature().formals();
    grid = Grid.exactly(context.device, launch, kernel, built.limits().privateBytes());
    refuseOverlaps();
    for (Argument argument : launch.variant().arguments()) {
      if (argument.kind() == Variant.Kind.BUFFER && part(argument.index()).hasRecords()) {
        context.programs.copyKernels(); // A build must not hold the context's lock.
      }
    }
  }

  @Override
  public Runnable reserve() {
    kernel = context.examined(open -> kernel.twin());
    return kernel::release;
  }

  @Override
  public Command start(List<Command> after) {
    var queue = (ClQueue) launch.queue();
    Map<Part, Window> windows = new HashMap<>();
    synchronized (context.lock) {
      try {
        return enqueue(queue, after, windows);
      } finally {
        windows.values().forEach(Window::close);
      }
    }
  }

  private Command enqueue(ClQueue queue, List<Command> after, Map<Part, Window> windows) {
    Set<Window> written = new LinkedHashSet<>();
    List<Argument> arguments = launch.variant().arguments();
    for (int slot = 0; slot < arguments.size(); slot++) {
      int input = arguments.get(slot).index();
      switch (arguments.get(slot).kind()) {
        case BUFFER -> {
          Part part = part(input);
          Window window = windows.get(part);
          if (window == null) {
            window = new Window(queue, part);
            windows.put(part, window);
            window.copyIn(after);
          }
          if (writes(input)) {
            written.add(window);
          }
          kernel.setBuffer(slot, window.buffer);
        }
        case LOCAL ->
            kernel.setLocal(slot, (long) Math.max(1, launch.length(input)) * stride(input));
        case IMAGE -> kernel.setImage(slot, launch.array(input).storage());
        case SAMPLER ->
            kernel.setScalar(
                slot, Long.BYTES, context.images.sampler((Sampler) launch.value(input)));
        default -> setValue(slot, launch.value(input));
      }
    }
    cl_event[] events = queue.waitList(after);
    queue.timeline.beforeCommand();
    cl_event event = queue.timeline.profiling ? Cl.newEvent() : null;
    kernel.enqueue(queue.handle, grid, events, event);
    Command last = new ClCommand(queue, null, event, null);
    if (!launch.isBlocking()) {
      queue.timeline.launchedAsync();
    }
    for (Window window : written) {
      last = window.copyOut(last);
    }
    return last;
  }

  private void setValue(int slot, Object value) {
    if (value instanceof byte[] bytes) {
      kernel.setBytes(slot, bytes);
    } else if (value instanceof Record) {
      // A vector of three lanes has the size of one of four.
      byte[] bytes = Struct.of(value.getClass()).bytes(value);
      kernel.setBytes(slot, Arrays.copyOf(bytes, formals.get(slot).bytes()));
    } else {
      kernel.setScalar(slot, Scalars.size(value.getClass()), Scalars.bits(value));
    }
  }

  /** Two windows on the same elements need not be the same memory. */
  private void refuseOverlaps() {
    int[] arrays =
        launch.variant().arguments().stream()
            .filter(argument -> argument.kind() == Variant.Kind.BUFFER)
            .mapToInt(Argument::index)
            .toArray();
    for (int a : arrays) {
      for (int b : arrays) {
        if (a != b
            && writes(a)
            && launch.array(a).storage().equals(launch.array(b).storage())
            && launch.array(a).placement().overlaps(launch.array(b).placement())
            && !part(a).equals(part(b))) {
          List<Input> inputs = launch.kernel().inputs();
          throw new IllegalArgumentException(
              ("%s: '%s' is written and overlaps '%s' in part, which hand-written OpenCL C cannot be"
                      + " given. Pass the whole array with offsets.")
                  .formatted(launch.name(), inputs.get(a).name(), inputs.get(b).name()));
        }
      }
    }
  }

  private Part part(int input) {
    Launch.Operand array = launch.array(input);
    return new Part(
        (ClStorage) array.storage(),
        array.placement().start(),
        launch.length(input),
        stride(input));
  }

  /** The bytes that C has for each Java element. Inputs and parameters have the same numbers. */
  private int stride(int input) {
    ElementType type = launch.elementType(input);
    return type.javaType().isRecord() ? formals.get(input).bytes() : type.size();
  }

  private boolean writes(int input) {
    return launch.kernel().inputs().get(input).use().writes();
  }
}
