package dev.kiln.runtime.order;

import dev.kiln.Event;
import dev.kiln.Recording;
import dev.kiln.runtime.backend.Work;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects the work that one thread gives a queue, in place of running it. */
public final class Recorder {
  private static final ThreadLocal<Recorder> CURRENT = new ThreadLocal<>();

  final Scheduler scheduler;
  final ScheduledQueue queue;
  final Dataflow dataflow = new Dataflow();
  final List<RecordedSteps.Step> steps = new ArrayList<>();

  /** It is a holder of each. */
  final Set<Allocation> held = new LinkedHashSet<>();

  /** What frees all else that the steps hold. */
  final List<Runnable> releases = new ArrayList<>();

  /** By what they watch, so that a run looks at each thing once. */
  final IdentityHashMap<Object, Runnable> guards = new IdentityHashMap<>();

  /** Those that look at the elements of Java arrays, in included recordings too. */
  final Set<Runnable> elementGuards = new LinkedHashSet<>();

  /** What follows the start of each run, as it would follow a call. */
  final Set<Runnable> sequels = new LinkedHashSet<>();

  /** Whether it writes each of the Java arrays that it uses. */
  final IdentityHashMap<Object, Boolean> javaArrays = new IdentityHashMap<>();

  private final Recording recording;

  private Recorder(Scheduler scheduler, ScheduledQueue queue, Recording recording) {
    this.scheduler = scheduler;
    this.queue = queue;
    this.recording = recording;
  }

  /** Runs the code of a recording. If that throws, nothing is left held. */
  public static RecordedSteps record(
      Scheduler scheduler, ScheduledQueue queue, Recording recording, Runnable code) {
    if (current() != null) {
      throw new IllegalStateException(
          "This thread is already making a recording. Make the other first, and run it in this one.");
    }
    var recorder = new Recorder(scheduler, queue, recording);
    CURRENT.set(recorder);
    try {
      code.run();
      return new RecordedSteps(recorder, code.getClass());
    } catch (Throwable e) {
      recorder.releases.forEach(Runnable::run);
      recorder.held.forEach(Allocation::release);
      throw e;
    } finally {
      CURRENT.set(null);
    }
  }

  /** That of the calling thread. */
  public static @Nullable Recorder current() {
    return CURRENT.get();
  }

  /** Throws if the calling thread makes a recording, for a call that needs work to run at once. */
  public static void refuse(String call) {
    if (current() != null) {
      throw new IllegalStateException(
          call
              + " cannot be recorded, because it needs work to run at once. Use a method that ends"
              + " in Async, or make the call outside record().");
    }
  }

  /** Runs code as if no recording were being made. */
  public static void aside(Runnable code) {
    Recorder own = current();
    CURRENT.set(null);
    try {
      code.run();
    } finally {
      CURRENT.set(own);
    }
  }

  public Recording recording() {
    return recording;
  }

  /** Whether it records the work of a scheduler's device. */
  public boolean isFor(Scheduler device) {
    return scheduler.equals(device);
  }

  /**
   * Notes that a Java array is written by each run, or else read once for all. It cannot be both.
   */
  public void useOnHost(Object array, boolean writes) {
    if (javaArrays.computeIfAbsent(array, unused -> writes) != writes) {
      throw new IllegalStateException(
          "A recording cannot both download into a Java array and read it, since it reads such an"
              + " array only once. Use a device array or a pinned buffer.");
    }
  }

  /** Makes each run start with a check of something, unless it already has one. */
  public void guard(Object watched, Supplier<Runnable> check) {
    guards.computeIfAbsent(watched, unused -> check.get());
  }

  /** A {@link #guard} that the elements of a Java array stay as they are. */
  public void guardElements(Object array, Supplier<Runnable> check) {
    Runnable earlier = guards.get(array);
    if (earlier != null) {
      earlier.run(); // A change between two calls could be undone before any run looks.
    } else {
      Runnable own = check.get();
      guards.put(array, own);
      elementGuards.add(own);
    }
  }

  /** Has an action follow the start of each run. */
  public void afterEachStart(Runnable action) {
    sequels.add(action);
  }

  /** Takes back a {@link #guard}, and says whether there was one. */
  public boolean forget(Object watched) {
    return guards.remove(watched) != null;
  }

  /** Adds a step. The caller holds its memory during this call. A barrier has no work. */
  Event add(ScheduledQueue given, List<Use> uses, @Nullable Work work, Event... after) {
    checkQueue(given);
    IntStream.Builder sources = IntStream.builder();
    var events = new ArrayList<Operation>(0);
    for (Event event : Objects.requireNonNull(after, "The list of events is null")) {
      if (event instanceof RecordedEvent earlier && equals(earlier.recorder())) {
        sources.add(earlier.step());
      } else {
        events.add(Scheduler.operationOf(event));
      }
    }
    if (work != null) {
      releases.add(work.reserve());
    }
    return append(work, uses, false, sources, events);
  }

  /** Adds all the steps of a finished recording, of which the caller has made this a holder. */
  Event include(RecordedSteps other, Event[] after) {
    releases.add(other::release);
    elementGuards.addAll(other.elementGuards);
    sequels.addAll(other.sequels);
    other.javaArrays.forEach(this::useOnHost);
    var gate = (RecordedEvent) add(other.queue, List.of(), null, after);
    int first = steps.size();
    for (RecordedSteps.Step step : other.steps) {
      IntStream.Builder sources = IntStream.builder().add(gate.step());
      IntStream.of(step.sources()).forEach(source -> sources.add(first + source));
      append(step.work(), step.uses(), step.discards(), sources, step.events());
    }
    IntStream.Builder all = IntStream.builder();
    IntStream.range(gate.step(), steps.size()).forEach(all);
    return append(null, List.of(), false, all, List.of());
  }

  private Event append(
      @Nullable Work work,
      List<Use> uses,
      boolean discards,
      IntStream.Builder sources,
      List<Operation> events) {
    uses.forEach(use -> hold(use.allocation()));
    if (discards) {
      uses.forEach(dataflow::discard);
    } else {
      dataflow.add(steps.size(), uses, sources);
    }
    int[] sorted = sources.build().distinct().sorted().toArray();
    steps.add(new RecordedSteps.Step(work, uses, discards, sorted, events));
    return new RecordedEvent(this, steps.size() - 1, work == null ? null : work.variantName());
  }

  void discard(Use use) {
    append(null, List.of(use), true, IntStream.builder(), List.of());
  }

  private void checkQueue(ScheduledQueue given) {
    if (!queue.equals(given)) {
      throw new IllegalStateException(
          "This thread is making a recording on another queue, which cannot hold work of this one."
              + " Call on(queue) with the recording's queue, or start the work outside record().");
    }
  }

  private void hold(Allocation allocation) {
    if (held.add(allocation)) {
      allocation.retain();
    }
  }
}
