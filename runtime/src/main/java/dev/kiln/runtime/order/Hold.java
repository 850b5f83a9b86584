package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Daemons;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an operation from the back end until the held ones before it have been issued. A chain of
 * holds starts at a user event, or at work that must wait on the host. No driver ever sees a closed
 * gate, so a forgotten one cannot stall a queue that Kiln needs for anything else.
 */
final class Hold {
  private static final Executor THREADS = Executors.newCachedThreadPool(Daemons.named("kiln-held"));

  /** The chains that threads are issuing. */
  private static final AtomicInteger MOVING = new AtomicInteger();

  private final Operation operation;
  private final Work work;

  /** The user events that it waits for, however indirectly. Some may be done by now. */
  private final List<Operation> gates;

  /** The holds before it, and one more until it is {@linkplain #arm armed}. */
  private final AtomicInteger obstacles = new AtomicInteger(1);

  /** Null once it is lifted. */
  private @Nullable List<Hold> behind = new ArrayList<>(1);

  Hold(Operation operation, Work work) {
    this.operation = operation;
    this.work = work;
    List<Operation> found = work.equals(Gate.UNDECIDED) ? List.of(operation) : List.of();
    for (Operation earlier : operation.before()) {
      Hold other = earlier.hold;
      if (other != null && !other.gates.equals(found)) {
        found =
            Stream.concat(found.stream(), other.gates.stream())
                .filter(Hold::isClosed)
                .distinct()
                .toList();
      }
    }
    gates = found;
  }

  /** Whether it waits for a user event. If not, it will be lifted without the user's help. */
  boolean isGated() {
    return gates.stream().anyMatch(Hold::isClosed);
  }

  private static boolean isClosed(Operation gate) {
    return gate.hold != null;
  }

  /** Whether all that is held waits for a user event. */
  static boolean areAllAtRest() {
    return MOVING.get() == 0;
  }

  /** Leaves it to another thread to issue the operation, as soon as nothing is in its way. */
  void arm() {
    for (Operation earlier : operation.before()) {
      Hold other = earlier.hold;
      if (other != null) {
        other.precede(this);
      }
    }
    if (obstacles.decrementAndGet() == 0) {
      dispatch();
    }
  }

  /** Lets later operations go, once this one is issued. */
  void lift() {
    freed().forEach(Hold::dispatch);
  }

  private synchronized void precede(Hold later) {
    if (behind != null) {
      behind.add(later);
      later.obstacles.incrementAndGet();
    }
  }

  private synchronized List<Hold> freed() {
    List<Hold> ready = Objects.requireNonNull(behind);
    behind = null;
    operation.hold = null;
    ready.removeIf(later -> later.obstacles.decrementAndGet() > 0);
    return ready;
  }

  private void dispatch() {
    // The executor would keep the whole chain's first link, and its arrays, to the end.
    Deque<Hold> chain = new ArrayDeque<>(List.of(this));
    MOVING.incrementAndGet();
    THREADS.execute(
        () -> {
          try {
            issueAll(chain);
          } finally {
            MOVING.decrementAndGet();
          }
        });
  }

  /** One thread follows a chain, since waking another for each link costs more than a launch. */
  private static void issueAll(Deque<Hold> chain) {
    while (!chain.isEmpty()) {
      Hold next = chain.remove();
      next.operation.issue(next.work, true);
      next.operation.scheduler.backlog.issuedLate(next.operation);
      chain.addAll(next.freed());
      while (chain.size() > 1) {
        chain.removeLast().dispatch();
      }
    }
  }
}
