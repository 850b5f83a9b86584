package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.profile.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A launch or a copy, up to its start. It is registered under the scheduler's lock, where it learns
 * what it must follow, and then issued outside it, by the same thread unless it has a {@link Hold}.
 */
public sealed class Operation extends Completion permits RecordedRun {
  /** Set while it waits, unissued, for something that only the host can see. */
  volatile @Nullable Hold hold;

  /** Why it must fail instead of starting. It is set before its hold is armed. */
  @Nullable String refusal;

  private final @Nullable String variant;

  /** The operations that it must follow, until it is issued. */
  private List<Operation> before = List.of();

  Operation(
      Scheduler scheduler,
      @Nullable ScheduledQueue queue,
      List<Use> uses,
      Work work,
      boolean blocking) {
    super(scheduler, queue, uses, work, blocking);
    variant = work.variantName();
  }

  @Override
  public Optional<String> variant() {
    return Optional.ofNullable(variant);
  }

  /** Whether it waits for a user event, so that a wait for it may never end. */
  public boolean isGated() {
    Hold own = hold;
    return own != null && own.isGated();
  }

  @Override
  public Operation whole() {
    return this;
  }

  /** The launches and copies that it stands for. */
  int steps() {
    return 1;
  }

  boolean isAheadInQueueOf(Operation later) {
    return queue != null && queue.equals(later.queue) && (queue.ordered || !isHeld());
  }

  List<Operation> before() {
    return before;
  }

  /** Whether issuing it now would wait for a user event, or for another device. */
  boolean isObstructed() {
    for (int i = 0; i < before.size(); i++) {
      Operation earlier = before.get(i);
      if (earlier.hold != null || (earlier.scheduler != scheduler && !earlier.isSettled())) {
        return true;
      }
    }
    return false;
  }

  /** Waits for its end, unless that needs a user event. A failure does not count as reported. */
  public void finishUnlessGated() {
    Hold own = hold;
    if (own == null || !own.isGated()) {
      outcome();
    }
  }

  void follows(Operation earlier) {
    if (!earlier.isSettled() && !equals(earlier)) {
      before = with(before, earlier);
    }
  }

  void derivesFrom(Source source) {
    follows(source.whole());
    addSource(source);
  }

  /**
   * Starts the work, unless it is already known to be pointless. If it is late, the caller is long
   * gone, so a failure to start stays in the event instead of being thrown.
   */
  void issue(Work toStart, boolean late) {
    List<Command> after = List.of();
    for (Operation earlier : before) {
      if (queue == null || earlier.scheduler != scheduler || toStart.waitsOnHost()) {
        earlier.outcome();
      } else if (queue.equals(earlier.queue)) {
        earlier.issued(); // From then on, the queue keeps the two in order.
      } else {
        after = after.isEmpty() ? new ArrayList<>() : after;
        after.add(earlier.issued());
      }
    }
    Command started = null;
    try {
      // A kernel could loop for ever on what a fault left behind.
      if (inherited() == null) {
        if (refusal != null) {
          throw new IllegalStateException(refusal);
        } else if (late) {
          toStart.checkLate(false);
        }
        started = start(toStart, after);
        if (late && scheduler.synchronous) {
          toStart.checkLate(true);
        }
      }
    } catch (RuntimeException | Error e) {
      started = null;
      Throwable cause = drained(e);
      Failure own = Failure.of(cause);
      fail(own);
      if (!late) {
        own.report();
        throw PrivateAccess.rethrow(cause);
      }
    } finally {
      publish(started);
    }
  }

  /** Work that failed to start may have started in part, and its memory is about to be freed. */
  private Throwable drained(Throwable thrown) {
    try {
      if (queue != null) {
        queue.backend().drain();
      }
      return thrown;
    } catch (RuntimeException lost) {
      return lost;
    }
  }

  /** Ends an operation that has no work. */
  void conclude(@Nullable Failure outcome) {
    if (outcome != null) {
      fail(outcome);
    }
    publish(Command.Done.NOTHING);
  }

  Command start(Work toStart, List<Command> after) {
    Sample begun = sample(toStart);
    Command started = toStart.start(after);
    if (begun != null) {
      begun.issued();
      measureWith(begun);
    }
    return started;
  }

  /** Starts to measure some of its work, if a profile wants that. */
  final @Nullable Sample sample(Work work) {
    String name = scheduler.profiler.isOn() ? work.name() : null;
    return name == null
        ? null
        : scheduler.profiler.begin(
            name, work.variantName(), work.bytes(), queue == null ? 0 : queue.number);
  }

  private void publish(@Nullable Command started) {
    if (started == null) {
      // Later operations rely on this one to come after all of these.
      before.forEach(Operation::outcome);
    }
    before = List.of();
    setCommand(started);
  }
}
