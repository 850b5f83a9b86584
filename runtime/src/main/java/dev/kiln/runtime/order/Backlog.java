package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A device's asynchronous work that nobody has waited for, and its failures that nobody has seen.
 * It settles the work, so that its memory is freed, and sees that no failure is lost.
 */
final class Backlog {
  private static final String UNSEEN = "Asynchronous work failed, and nothing waited for it";
  private static final int POLL_EVERY = 1024;
  private static final long TIDY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final int MOST_UNSEEN = 16;
  private static final int MOST_PENDING = 4096;

  private final Deque<Operation> pending = new ArrayDeque<>();

  /** The launches and copies that they stand for. */
  private int pendingSteps;

  /** These are not pending yet, because housekeeping must never wait for a user event. */
  private int held;

  private final List<Failure> unseen = new ArrayList<>();
  private int sincePoll;
  private boolean used;
  private boolean tidying;

  /** Takes an issued operation. If the host is far ahead of the device, this waits. */
  void add(Operation operation) {
    Operation overdue;
    boolean due;
    synchronized (this) {
      if (!operation.isSettled()) {
        pending.addLast(operation);
        pendingSteps += operation.steps();
      }
      Operation oldest = dropSettled();
      overdue = pendingSteps > MOST_PENDING && pending.size() > 2 ? oldest : null;
      watchExit();
      tidyLater();
      // A program that waits for its work now and then is never polled for.
      sincePoll = Math.min(sincePoll + operation.steps(), pendingSteps);
      due = sincePoll >= POLL_EVERY;
      sincePoll = due ? 0 : sincePoll;
    }
    if (due) {
      settleDone();
    }
    if (overdue != null) {
      overdue.outcome();
    }
  }

  synchronized void addHeld(Operation operation) {
    ScheduledQueue queue = Objects.requireNonNull(operation.queue);
    queue.held.add(operation);
    if (!queue.ordered) {
      queue.sinceBarrier.add(operation);
    }
    held++;
    watchExit();
  }

  synchronized boolean holdsTooMuch() {
    return held > MOST_PENDING;
  }

  synchronized void issuedLate(Operation operation) {
    ScheduledQueue queue = Objects.requireNonNull(operation.queue);
    queue.held.remove(operation);
    queue.sinceBarrier.remove(operation);
    held--;
    dropSettled();
    pending.addLast(operation);
    pendingSteps += operation.steps();
    tidyLater();
  }

  /** Settles the oldest operations for as long as they are done. Returns whether none is left. */
  boolean settleDone() {
    for (Operation oldest = oldest(); oldest != null; oldest = oldest()) {
      if (!oldest.poll()) {
        return false;
      }
      oldest.outcome();
    }
    return true;
  }

  /** Notes that a barrier now stands for some operations. */
  synchronized void barred(List<Operation> operations) {
    operations.forEach(one -> Objects.requireNonNull(one.queue).sinceBarrier.remove(one));
  }

  /** The issued operations of some queues that may not be done, and some of their held ones. */
  synchronized List<Operation> unsettled(
      List<ScheduledQueue> queues, Function<ScheduledQueue, Set<Operation>> ofHeld) {
    return Stream.concat(pending.stream(), queues.stream().map(ofHeld).flatMap(Set::stream))
        .filter(operation -> !operation.isSettled() && queues.contains(operation.queue))
        .toList();
  }

  /** Waits for all that is not held. */
  void settleIssued() {
    List<Operation> operations;
    synchronized (this) {
      operations = List.copyOf(pending);
    }
    operations.forEach(Operation::outcome);
  }

  void remember(Failure failure) {
    Failure dropped;
    synchronized (this) {
      unseen.remove(failure);
      unseen.add(failure);
      unseen.removeIf(Failure::isReported);
      dropped = unseen.size() > MOST_UNSEEN ? unseen.remove(0) : null;
    }
    if (dropped != null) {
      Settings.LOG.log(Level.ERROR, UNSEEN, dropped.report());
    }
  }

  /** The unseen failures of some queues, or with null of all. */
  synchronized List<Failure> unseen(@Nullable List<ScheduledQueue> queues) {
    unseen.removeIf(Failure::isReported);
    return unseen.stream()
        .filter(failure -> queues == null || !Collections.disjoint(queues, failure.queues))
        .toList();
  }

  private synchronized @Nullable Operation oldest() {
    return dropSettled();
  }

  /** Gives the oldest that is left. The caller holds the lock. */
  private @Nullable Operation dropSettled() {
    while (!pending.isEmpty() && pending.getFirst().isSettled()) {
      pendingSteps -= pending.removeFirst().steps();
    }
    return pending.peekFirst();
  }

  /**
   * Work that nobody ever waits for would hold its memory and its classes until more work comes.
   * The caller holds the lock.
   */
  private void tidyLater() {
    if (!tidying && !pending.isEmpty()) {
      tidying = true;
      long oldest = pending.getFirst().number;
      Waits.later(TIDY_NANOS, () -> tidy(oldest));
    }
  }

  private void tidy(long oldestBefore) {
    try {
      Operation oldest = oldest();
      if (oldest != null && oldest.number == oldestBefore) {
        settleDone();
      }
    } finally {
      synchronized (this) {
        tidying = false;
        tidyLater();
      }
    }
  }

  /** The caller holds the lock. */
  private void watchExit() {
    if (!used) {
      used = true;
      Daemons.atExit(this::reportAtExit);
    }
  }

  /** Gives the work that is under way at exit a few seconds to end. */
  void drain() {
    Daemons.holdsWithin(TimeUnit.SECONDS.toNanos(5), () -> Hold.areAllAtRest() && settleDone());
  }

  private void reportAtExit() {
    drain();
    // Logging shuts down in a hook of its own, so it may be gone.
    unseen(null).forEach(failure -> System.err.println(UNSEEN + ": " + failure.report()));
  }
}
