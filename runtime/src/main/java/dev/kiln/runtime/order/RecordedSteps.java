package dev.kiln.runtime.order;

import dev.kiln.Event;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Work;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** All that a recording has planned. It holds its memory for as long as it has holders. */
public final class RecordedSteps {
  /**
   * A recorded call.
   *
   * @param work null for a barrier or a discard
   * @param discards whether it discards the elements of its uses
   * @param sources the earlier steps whose failures become its own, in order
   * @param events the same among work that is not recorded
   */
  @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
  record Step(
      @Nullable Work work,
      List<Use> uses,
      boolean discards,
      int[] sources,
      List<Operation> events) {}

  /** The class of the code that was recorded. */
  final Class<?> owner;

  final ScheduledQueue queue;
  final Step[] steps;
  final List<Dataflow.Entering> entering;
  final List<Dataflow.Leaving> leaving;
  final List<Use> discarded;
  final List<Runnable> elementGuards;
  final IdentityHashMap<Object, Boolean> javaArrays;

  final List<Runnable> sequels;
  final List<Object> targets;
  final boolean waitsOnHost;
  private final Scheduler scheduler;
  private final List<Runnable> guards;
  private final List<Runnable> releases;
  private final Runnable freeMemory;

  /** The recording itself, each run that is not settled, and each recording that includes it. */
  private final AtomicInteger holders = new AtomicInteger(1);

  RecordedSteps(Recorder recorder, Class<?> owner) {
    this.owner = owner;
    scheduler = recorder.scheduler;
    queue = recorder.queue;
    steps = recorder.steps.toArray(Step[]::new);
    entering = recorder.dataflow.entering();
    leaving = recorder.dataflow.leaving();
    discarded = recorder.dataflow.discarded();
    javaArrays = recorder.javaArrays;
    targets = javaArrays.keySet().stream().filter(javaArrays::get).toList();
    sequels = List.copyOf(recorder.sequels);
    guards = List.copyOf(recorder.guards.values());
    elementGuards = List.copyOf(recorder.elementGuards);
    releases = recorder.releases;
    waitsOnHost =
        recorder.steps.stream()
            .map(Step::work)
            .filter(Objects::nonNull)
            .anyMatch(Work::waitsOnHost);
    List<Allocation> held = List.copyOf(recorder.held);
    Runnable free = () -> held.forEach(Allocation::release);
    // The collector frees Java's arrays itself, and a cleaner would hold their elements' class.
    freeMemory = scheduler.synchronous ? free : Settings.MEMORY_CLEANER.register(this, free)::clean;
  }

  /** Starts a run, or adds one to the recording that the calling thread makes. */
  public Event run(Event[] after) {
    check();
    if (holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      throw new IllegalStateException("The recording is closed");
    }
    Recorder outer = Recorder.current();
    if (outer != null) {
      outer.guard(this, () -> this::check);
      return outer.include(this, after);
    }
    RecordedRun run = null;
    try {
      run = new RecordedRun(scheduler, this, after);
      Operation started = run.submit();
      Attempts.forEach(sequels, Runnable::run);
      return started;
    } finally {
      if (run == null || !run.isRegistered()) {
        release();
      }
    }
  }

  /** Drops a holder. */
  public void release() {
    if (holders.decrementAndGet() == 0) {
      releases.forEach(Runnable::run);
      freeMemory.run();
    }
  }

  /** A device that works in place reads Java arrays only as a held run goes on. */
  void checkLate() {
    if (scheduler.synchronous) {
      elementGuards.forEach(Runnable::run);
    }
  }

  private void check() {
    guards.forEach(Runnable::run);
  }
}
