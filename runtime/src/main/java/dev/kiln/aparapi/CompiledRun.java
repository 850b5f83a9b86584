package dev.kiln.aparapi;

import com.aparapi.Kernel;
import dev.kiln.CommandQueue;
import dev.kiln.Event;
import dev.kiln.KilnException;
import dev.kiln.Range;
import dev.kiln.runtime.launch.CompiledClass;
import dev.kiln.runtime.launch.Unlinked;
import dev.kiln.spi.Kernels;
import dev.kiln.spi.Loop;
import dev.kiln.spi.Span;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The compiled {@code run()} of a subclass of Aparapi's. It is for launchers, not for users. */
public final class CompiledRun {
  private static final String NAME = "run";

  private static final ClassValue<AtomicReference<CompiledRun>> REGISTERED =
      new ClassValue<>() {
        @Override
        protected AtomicReference<CompiledRun> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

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
    label = this.kernels.label(NAME);
    declared = List.of(fields);
  }

  private CompiledRun(Kernels kernels, String fields) {
    this.kernels = (CompiledClass) kernels;
    loop = this::runClone;
    label = this.kernels.label(NAME);
    declared = fields.isEmpty() ? List.of() : List.of(fields.split(";", -1));
  }

  /**
   * Is called as a class with a compiled {@code run()} is initialised.
   *
   * @param fields with semicolons between them
   * @see Kernels#of
   */
  public static void register(
      MethodHandles.Lookup lookup,
      int version,
      String resource,
      String fingerprint,
      String fields) {
    Class<?> owner = lookup.lookupClass();
    REGISTERED
        .get(owner)
        .set(new CompiledRun(Kernels.of(version, lookup, owner, resource, fingerprint), fields));
  }

  /** That of an object's class, or of its nearest superclass that has one. */
  static CompiledRun of(Object kernel) {
    for (Class<?> type = kernel.getClass(); type != null; type = type.getSuperclass()) {
      AtomicReference<CompiledRun> known = REGISTERED.get(type);
      if (known.get() == null) {
        Unlinked.of(type)
            .flatMap(
                file -> file.entry(NAME).map(fields -> new CompiledRun(file.kernels(), fields)))
            .ifPresent(known::set);
      }
      CompiledRun run = known.get();
      if (run != null) {
        return run;
      }
    }
    throw new KilnException(
        kernel.getClass().getName()
            + " has no kernel. Mark its run() @dev.kiln.Kernel, and compile it with Kiln's processor.");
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
    return new KernelClone(fields(), receiver, arguments, span);
  }

  /** A launcher has a loop of its own, in which the JIT can inline the method. */
  private @Nullable Object runClone(@Nullable Object receiver, Object[] arguments, Span span) {
    KernelClone worker = worker(Objects.requireNonNull(receiver), arguments, span);
    for (int index = span.from(); index < span.to(); index++) {
      worker.moveTo(index);
      try {
        ((Kernel) worker.kernel()).run();
      } catch (Throwable thrown) {
        throw span.fault(index, thrown);
      }
    }
    return null;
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
