package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A device's asynchronous work that nobody has waited for, and its failures that nobody has seen.
 * It settles the work, so that its memory is freed, and sees that no failure is lost.
 */
final class Backlog {
  private static final String UNSEEN = "Asynchronous work failed, and nothing waited for it";
  private static final int POLL_EVERY = 1024;
  private static final int MOST_UNSEEN = 16;
  private static final int MOST_PENDING = 4096;

  private final Deque<Operation> pending = new ArrayDeque<>();
  private final List<Failure> unseen = new ArrayList<>();
  private int sincePoll;
  private boolean used;

  /** Takes an issued operation. If the host is far ahead of the device, this waits. */
  void add(Operation operation) {
    Operation overdue;
    boolean due;
    boolean first;
    synchronized (this) {
      if (!operation.isSettled()) {
        pending.addLast(operation);
      }
      Operation oldest = dropSettled();
      overdue = pending.size() > MOST_PENDING ? oldest : null;
      first = !used;
      used = true;
      // A program that waits for its work now and then is never polled for.
      sincePoll = Math.min(sincePoll + 1, pending.size());
      due = sincePoll == POLL_EVERY;
      sincePoll = due ? 0 : sincePoll;
    }
    if (first) {
      watchExit();
    } else if (due) {
      settleDone();
    }
    if (overdue != null) {
      overdue.outcome();
    }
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

  /** Waits for the operations of a line, or with null for all. */
  void settle(@Nullable Line line) {
    List<Operation> operations;
    synchronized (this) {
      operations = List.copyOf(pending);
    }
    for (Operation operation : operations) {
      if (line == null || line.equals(operation.line)) {
        operation.outcome();
      }
    }
  }

  void remember(Failure failure) {
    Failure dropped;
    synchronized (this) {
      unseen.removeIf(Failure::isReported);
      unseen.add(failure);
      dropped = unseen.size() > MOST_UNSEEN ? unseen.remove(0) : null;
    }
    if (dropped != null) {
      Settings.LOG.log(Level.ERROR, UNSEEN, dropped.report());
    }
  }

  /** The unseen failures of a line, or with null of all. */
  synchronized List<Failure> unseen(@Nullable Line line) {
    unseen.removeIf(Failure::isReported);
    return unseen.stream().filter(failure -> line == null || line.equals(failure.line)).toList();
  }

  private synchronized @Nullable Operation oldest() {
    return dropSettled();
  }

  /** Gives the oldest that is left. The caller holds the lock. */
  private @Nullable Operation dropSettled() {
    while (!pending.isEmpty() && pending.getFirst().isSettled()) {
      pending.removeFirst();
    }
    return pending.peekFirst();
  }

  private void watchExit() {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(this::reportAtExit, "kiln-exit"));
    } catch (IllegalStateException alreadyExiting) {
      Settings.LOG.log(Level.DEBUG, "Work was started during exit", alreadyExiting);
    }
  }

  private void reportAtExit() {
    long start = System.nanoTime();
    while (!settleDone() && System.nanoTime() - start < TimeUnit.SECONDS.toNanos(5)) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
    // Logging shuts down in a hook of its own, so it may be gone.
    unseen(null).forEach(failure -> System.err.println(UNSEEN + ": " + failure.report()));
  }
}
