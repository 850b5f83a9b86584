package dev.kiln.aparapi;

import dev.kiln.CommandQueue;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.runtime.launch.CompiledClass;
import dev.kiln.spi.Kernels;
import dev.kiln.spi.Loop;
import dev.kiln.spi.Span;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The compiled {@code run()} of a subclass of Aparapi's. It is for launchers, not for users. */
public final class CompiledRun {
  private static final String NAME = "run";

  private final CompiledClass kernels;
  private final String label;
  private final Loop loop;
  private final List<String> declared;
  private volatile @Nullable List<BridgedField> linked;

  /**
   * Names the kernel.
   *
   * @param fields the local, private and atomic ones, each as four words: {@code global}, {@code
   *     local} or {@code private}; how many superclasses up it is declared; its name; and the
   *     length of a private one
   */
  public CompiledRun(Kernels kernels, Loop loop, String... fields) {
    this.kernels = (CompiledClass) kernels;
    this.loop = loop;
    label = this.kernels.owner().getSimpleName() + "." + NAME;
    declared = List.of(fields);
  }

  /** Runs the passes and waits. */
  public void run(CommandQueue queue, Object receiver, Range range, int passes) {
    FittedRange fitted = fit(queue, range, passes);
    var arguments = new Arguments(fields(), receiver);
    kernels.runPasses(
        NAME,
        loop,
        queue,
        receiver,
        fitted.range(),
        Math.multiplyExact((long) passes, fitted.repeats()),
        launch -> arguments.ofPass((int) (launch / fitted.repeats())));
    arguments.writeBack();
  }

  /** Starts the passes, and returns the last. */
  public Event start(CommandQueue queue, Object receiver, Range range, int passes, Event[] after) {
    FittedRange fitted = fit(queue, range, passes);
    var arguments = new Arguments(fields(), receiver);
    Event[] previous = after;
    long launch = 0;
    do {
      Object[] values = arguments.ofPass((int) (launch / fitted.repeats()));
      Event event =
          kernels.start(NAME, loop, null, queue, receiver, fitted.range(), values, previous);
      previous = new Event[] {event};
    } while (++launch / fitted.repeats() < passes);
    // The atomics are Java arrays that are not kept, so a launch that writes them has been awaited.
    arguments.writeBack();
    return previous[0];
  }

  /** The most items that a group can have on the queue's device. */
  public int largestGroup(CommandQueue queue) {
    List<Integer> required = kernels.spec(NAME).group();
    return required.isEmpty()
        ? kernels.largestGroup(NAME, queue)
        : required.stream().reduce(1, Math::multiplyExact);
  }

  /** Prepares to call {@code run()} for a span. The parameters are those of {@link Loop#run}. */
  public KernelClone worker(Object receiver, Object[] arguments, Span span) {
    return new KernelClone(fields(), receiver, (Integer) arguments[0], span);
  }

  /** Not in the constructor, because a launcher's static initialiser would hide the errors. */
  private List<BridgedField> fields() {
    List<BridgedField> fields = linked;
    if (fields == null) {
      fields = declared.stream().map(text -> BridgedField.of(kernels, label, text)).toList();
      linked = fields;
    }
    return fields;
  }

  private FittedRange fit(CommandQueue queue, Range range, int passes) {
    Objects.requireNonNull(range, "range is null");
    if (passes < 0) {
      throw new IllegalArgumentException(label + " cannot run " + passes + " passes");
    }
    return FittedRange.of(range, passes == 0, kernels.spec(NAME), queue.device());
  }
}
