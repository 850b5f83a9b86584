package dev.kiln.runtime.order;

import dev.kiln.Event;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.layout.Access;
import dev.kiln.runtime.layout.Placement;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts the operations of one device in order. */
public final class Scheduler {
  /** The wait list of work that waits only for what its arrays imply. */
  private static final Event[] NO_EVENTS = {};

  final Backlog backlog = new Backlog();
  private final Object lock = new Object();

  /** Starts work that the caller may never wait for. */
  public Operation start(Line line, List<Use> uses, Work work, Event... after) {
    Operation operation = submit(line, uses, work, false, after);
    backlog.add(operation);
    return operation;
  }

  /** Starts work that the caller must then await. */
  public Operation startBlocking(Line line, List<Use> uses, Work work) {
    return submit(line, uses, work, true, NO_EVENTS);
  }

  /** Runs a copy on the calling thread, once the work that conflicts with it is done. */
  public void runHere(List<Use> uses, Runnable copy) {
    Work work =
        after -> {
          copy.run();
          return Command.Done.NOTHING;
        };
    submit(null, uses, work, true, NO_EVENTS).await();
  }

  /** Waits for a line, and throws its failures that nobody has seen. */
  public void finish(Line line) {
    line.lane().finish();
    backlog.settle(line);
    raise(backlog.unseen(line));
  }

  /** Waits for writers that can fail, and throws their failures that nobody has seen. */
  public void raiseUnseen(Allocation allocation) {
    List<Operation> writers;
    synchronized (lock) {
      writers = allocation.doubtfulWriters();
    }
    raise(writers.stream().map(Operation::outcome).filter(Objects::nonNull).toList());
  }

  /** Stops the failures of earlier writers from spoiling some elements. */
  public void discard(Allocation allocation, List<Placement.Stretch> parts) {
    synchronized (lock) {
      for (Placement.Stretch part : parts) {
        allocation.discard(part.position(), part.position() + part.count());
      }
    }
  }

  /** Frees the memory that only finished work holds. */
  public void settleDone() {
    backlog.settleDone();
  }

  /** Waits for all asynchronous work, and so frees the memory that only it holds. */
  public void settleAll() {
    backlog.settle(null);
  }

  private Operation submit(
      @Nullable Line line, List<Use> uses, Work work, boolean blocking, Event[] after) {
    var operation = new Operation(this, line, uses, work, blocking);
    for (Event event : Objects.requireNonNull(after, "The list of events is null")) {
      if (!(Objects.requireNonNull(event, "An event is null") instanceof Operation earlier)) {
        throw new IllegalArgumentException(event + " is not an event of Kiln's");
      }
      operation.derivesFrom(earlier);
    }
    // Callers hold the memory during this call, so none of it can have been freed.
    uses.forEach(use -> use.allocation().retain());
    synchronized (lock) {
      for (Use use : uses) {
        use.allocation().order(operation, use);
      }
      for (Use use : uses) {
        use.allocation().record(operation, use);
      }
    }
    operation.issue(work);
    return operation;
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
      throw Access.rethrow(first);
    }
  }
}
