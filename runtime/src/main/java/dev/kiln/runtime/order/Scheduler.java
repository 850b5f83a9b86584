package dev.kiln.runtime.order;

import dev.kiln.Event;
import dev.kiln.UserEvent;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.profile.Profiler;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts the operations of one device in order. */
public final class Scheduler {
  /** The wait list of work that waits only for what its arrays imply. */
  private static final Event[] NO_EVENTS = {};

  private enum Kind {
    QUEUED,
    BLOCKING,
    BARRIER,
    AHEAD
  }

  final Profiler profiler;
  final Backlog backlog = new Backlog();
  private final Object lock = new Object();

  /** Whether the back end does all work during the call that starts it. */
  final boolean synchronous;

  private long submitted;

  public Scheduler(String device, boolean synchronous) {
    this.synchronous = synchronous;
    profiler = new Profiler(device, backlog::drain);
  }

  public Profiler profiler() {
    return profiler;
  }

  /** Starts a user's asynchronous work, or records it if the calling thread makes a recording. */
  public Event enqueue(ScheduledQueue queue, List<Use> uses, Work work, Event... after) {
    Recorder recorder = Recorder.current();
    return recorder == null
        ? start(queue, uses, work, after)
        : recorder.add(queue, uses, work, after);
  }

  /** Starts work that the caller may never wait for. */
  public Operation start(ScheduledQueue queue, List<Use> uses, Work work, Event... after) {
    Recorder.refuse("This call");
    return submit(create(queue, uses, work, false, after), uses, work, Kind.QUEUED);
  }

  /** Starts to prepare new memory. It passes held work, which cannot know the memory yet. */
  public void startAhead(ScheduledQueue queue, List<Use> uses, Work work) {
    submit(create(queue, uses, work, false, NO_EVENTS), uses, work, Kind.AHEAD);
  }

  /** Starts work that the caller must then await. */
  public Operation startBlocking(ScheduledQueue queue, List<Use> uses, Work work) {
    return submit(create(queue, uses, work, true, NO_EVENTS), uses, work, Kind.BLOCKING);
  }

  /** Runs a copy on the calling thread, once the work that conflicts with it is done. */
  public void runHere(String name, long bytes, List<Use> uses, Runnable copy) {
    // New arrays, and those that stand for Java's, need their contents whether or not work runs.
    if (Recorder.current() != null && uses.stream().anyMatch(use -> use.mode().isWork())) {
      Recorder.refuse("A blocking " + name);
    }
    Work now =
        after -> {
          copy.run();
          return Command.Done.NOTHING;
        };
    var work = new Copy(name, bytes, now);
    submit(create(null, uses, work, true, NO_EVENTS), uses, work, Kind.BLOCKING).await();
  }

  /** Makes each of some queues wait for the work so far on all of them, and for some events. */
  public Event barrier(List<ScheduledQueue> queues, Event... after) {
    Recorder recorder = Recorder.current();
    if (recorder != null) {
      return recorder.add(queues.get(0), List.of(), null, after);
    }
    List<Operation> earlier =
        queues.size() == 1 ? List.of() : backlog.unsettled(queues, queue -> queue.sinceBarrier);
    Operation first = null;
    for (ScheduledQueue queue : queues) {
      Work marker = queue.backend()::marker;
      Operation operation =
          create(queue, List.of(), marker, false, first == null ? after : NO_EVENTS);
      (first == null ? earlier : List.of(first)).forEach(operation::follows);
      submit(operation, List.of(), marker, Kind.BARRIER);
      first = first == null ? operation : first;
    }
    backlog.barred(earlier);
    return Objects.requireNonNull(first);
  }

  public UserEvent newUserEvent() {
    return new KilnUserEvent(this);
  }

  /** Waits for some queues, and throws their failures that nobody has seen. */
  public void finish(List<ScheduledQueue> queues) {
    Recorder.refuse("finish()");
    try {
      queues.forEach(queue -> queue.backend().finish());
    } catch (RuntimeException e) {
      backlog.settleDone();
      backlog.unseen(queues).stream().map(Failure::report).forEach(e::addSuppressed);
      throw e;
    }
    backlog.unsettled(queues, queue -> queue.held).forEach(Operation::outcome);
    raise(backlog.unseen(queues));
  }

  /** Refuses all later work that writes some memory, since nothing will read the result. */
  public void retire(Allocation allocation) {
    synchronized (lock) {
      allocation.retire();
    }
  }

  /** Refuses all work that conflicts with a use, but for work that names that very object. */
  public void lend(Use use) {
    synchronized (lock) {
      use.allocation().lend(use);
    }
  }

  /** Ends a {@linkplain #lend loan}. */
  public void takeBack(Use use) {
    synchronized (lock) {
      use.allocation().takeBack(use);
    }
  }

  /** Whether any of the elements of a use are lent. */
  public boolean isLent(Use use) {
    synchronized (lock) {
      return use.allocation().isLent(use);
    }
  }

  /**
   * Waits for writers that can fail and are not held, and throws their failures that nobody has
   * seen.
   */
  public void raiseUnseen(Allocation allocation) {
    raise(
        writers(allocation, true).stream()
            .filter(writer -> writer.whole().hold == null && writer.whole().outcome() != null)
            .map(Source::spoiler)
            .filter(Objects::nonNull)
            .toList());
  }

  /** Waits for the work so far that writes some memory, whatever its outcome. */
  public void awaitWriters(Allocation allocation) {
    writers(allocation, false).forEach(writer -> writer.whole().outcome());
  }

  /** Stops the failures of earlier writers from spoiling some elements. */
  public void discard(Allocation allocation, List<Placement.Stretch> parts) {
    Recorder recorder = Recorder.current();
    synchronized (lock) {
      for (Placement.Stretch part : parts) {
        var use =
            new Use(
                allocation, part.position(), part.position() + part.count(), Use.Mode.OVERWRITE);
        if (recorder != null && recorder.isFor(this)) {
          recorder.discard(use);
        } else {
          use.allocation().discard(use.from(), use.to());
        }
      }
    }
  }

  /** Whether earlier work that has not ended writes any of the elements, or uses them all. */
  public boolean isAwaited(Use use) {
    synchronized (lock) {
      return use.allocation().isAwaited(use);
    }
  }

  /** The number of the latest operation. */
  public long latest() {
    synchronized (lock) {
      return submitted;
    }
  }

  /** Whether work that writes any of these elements is unfinished. */
  public boolean isBeingWritten(Use use) {
    synchronized (lock) {
      return use.allocation().isBeingWritten(use);
    }
  }

  /** Frees the memory that only finished work holds. */
  public void settleDone() {
    backlog.settleDone();
  }

  /**
   * Waits for all asynchronous work that is not held, and so frees the memory that only it holds.
   */
  public void settleAll() {
    backlog.settleIssued();
  }

  private List<Source> writers(Allocation allocation, boolean doubtful) {
    synchronized (lock) {
      return allocation.writers(doubtful);
    }
  }

  private Operation create(
      @Nullable ScheduledQueue queue, List<Use> uses, Work work, boolean blocking, Event[] after) {
    var operation = new Operation(this, queue, uses, work, blocking);
    for (Event event : Objects.requireNonNull(after, "The list of events is null")) {
      operation.derivesFrom(operationOf(event));
    }
    return operation;
  }

  /** What stands behind an event of a wait list. */
  static Operation operationOf(Event event) {
    Event own = event instanceof KilnUserEvent gate ? gate.operation() : event;
    if (Objects.requireNonNull(own, "An event is null") instanceof Operation operation) {
      return operation;
    }
    throw new IllegalArgumentException(
        own instanceof RecordedEvent ? RecordedEvent.MISUSE : event + " is not an event of Kiln's");
  }

  /** Starts a run of a recording, as one operation. */
  Operation start(RecordedRun run, Work work) {
    Hold hold;
    synchronized (lock) {
      run.number = submitted + 1;
      submitted += run.steps();
      run.register();
      hold = holdIfObstructed(run, work, Kind.QUEUED);
    }
    dispatch(run, hold, work, Kind.QUEUED);
    return run;
  }

  private Operation submit(Operation operation, List<Use> uses, Work work, Kind kind) {
    Hold hold;
    List<Use> crowded = List.of();
    for (int i = 0; i < uses.size(); i++) {
      uses.get(i).lookForHostWrites();
    }
    synchronized (lock) {
      operation.number = ++submitted;
      for (Use use : uses) {
        use.allocation().checkAvailable(use);
      }
      for (Use use : uses) {
        // Callers hold the memory during this call, so none of it can have been freed.
        use.allocation().retain();
        if (use.allocation().order(operation, use) && use.mode() == Use.Mode.READ) {
          crowded = Completion.with(crowded, use);
        }
      }
      for (Use use : uses) {
        use.allocation().record(operation, use);
      }
      hold = kind == Kind.AHEAD ? null : holdIfObstructed(operation, work, kind);
    }
    dispatch(operation, hold, work, kind);
    for (int i = 0; kind == Kind.QUEUED && i < crowded.size(); i++) {
      summarise(Objects.requireNonNull(operation.queue), crowded.get(i));
    }
    return operation;
  }

  /** Saves each later reader from going through the same writers. It passes held work. */
  private void summarise(ScheduledQueue queue, Use read) {
    Work marker = queue.backend()::marker;
    Operation summary = create(queue, List.of(), marker, false, NO_EVENTS);
    Hold hold;
    synchronized (lock) {
      summary.number = ++submitted;
      read.allocation().summarise(summary, read);
      hold = summary.isObstructed() ? new Hold(summary, marker) : null;
      summary.hold = hold;
    }
    dispatch(summary, hold, marker, Kind.QUEUED);
  }

  private void dispatch(Operation operation, @Nullable Hold hold, Work work, Kind kind) {
    if (hold != null && kind != Kind.BLOCKING && mustReturnAtOnce(hold, operation, work)) {
      backlog.addHeld(operation);
      hold.arm();
      return;
    }
    try {
      operation.issue(work, false);
    } finally {
      if (hold != null) {
        hold.lift();
      }
    }
    if (kind != Kind.BLOCKING) {
      backlog.add(operation);
    }
  }

  /** Only a wait for a user event could deadlock. Any other may slow a caller that is far ahead. */
  private boolean mustReturnAtOnce(Hold hold, Operation operation, Work work) {
    boolean gated = hold.isGated();
    if (!gated && (synchronous || backlog.holdsTooMuch())) {
      return false;
    }
    // Another thread would wait for this one's initialiser, which may go on to wait for the work.
    Predicate<Class<?>> code = work.hostCode();
    Class<?> needed =
        code == null ? null : Daemons.initialising().stream().filter(code).findFirst().orElse(null);
    if (gated && needed != null) {
      operation.refusal =
          "The static initialiser of %s has put work that needs this class behind a user event. Another thread would run it, and cannot use the class yet. Start it without the event, or outside the initialiser."
              .formatted(needed.getName());
    }
    return gated || needed == null;
  }

  /** Work that its own thread issues gets a hold too, for the work behind it. */
  private static @Nullable Hold holdIfObstructed(Operation operation, Work work, Kind kind) {
    ScheduledQueue queue = operation.queue;
    if (!work.targets().isEmpty()) {
      Downloads.add(operation, work.targets());
    }
    if (queue != null && queue.gate != null) {
      operation.follows(queue.gate);
      queue.gate = queue.gate.hold == null ? null : queue.gate;
    }
    if (!operation.isObstructed() && !work.waitsOnHost()) {
      return null;
    }
    var hold = new Hold(operation, work);
    operation.hold = hold;
    if (queue != null && (queue.ordered || kind == Kind.BARRIER)) {
      queue.gate = operation;
    }
    return hold;
  }

  private static void raise(List<Failure> failures) {
    Throwable first = null;
    for (Failure failure : failures) {
      if (failure.isReported()) {
        continue;
      }
      if (first == null) {
        first = failure.report();
      } else {
        first.addSuppressed(failure.report());
      }
    }
    if (first != null) {
      throw PrivateAccess.rethrow(first);
    }
  }
}
