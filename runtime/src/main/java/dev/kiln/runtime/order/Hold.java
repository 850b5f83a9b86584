package dev.kiln.runtime.order;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Work;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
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

  /** One lock serves all devices, since work can wait for the events of another. */
  private static final Object GATES = new Object();

  private final Operation operation;
  private Supplier<Work> work;

  /** How many of the holds just before it wait for a user event. {@link #GATES} guards it. */
  private int gates;

  /** The holds that count it among their {@link #gates}. */
  private final List<Hold> gated = new ArrayList<>(0);

  /** The holds before it, and one more until it is {@linkplain #arm armed}. */
  private final AtomicInteger obstacles = new AtomicInteger(1);

  /** Null once it is lifted. */
  private @Nullable List<Hold> behind = new ArrayList<>(1);

  Hold(Operation operation, Work work) {
    this.operation = operation;
    this.work = () -> work;
    synchronized (GATES) {
      gates = work.equals(KilnUserEvent.UNDECIDED) ? 1 : 0;
      for (Operation earlier : operation.before()) {
        Hold other = earlier.hold;
        if (other != null && other.gates > 0) {
          other.gated.add(this);
          gates++;
        }
      }
    }
  }

  /** Whether it waits for a user event. If not, it will be lifted without the user's help. */
  boolean isGated() {
    synchronized (GATES) {
      return gates > 0;
    }
  }

  /**
   * Tells all that waits for this user event, however indirectly, that it is decided. Gives the
   * work that no longer waits for any.
   */
  List<Operation> open() {
    var released = new ArrayList<Operation>();
    synchronized (GATES) {
      Deque<Hold> told = new ArrayDeque<>(List.of(this));
      while (!told.isEmpty()) {
        Hold next = told.remove();
        if (--next.gates == 0) {
          told.addAll(next.gated);
          next.gated.clear();
          released.add(next.operation);
        }
      }
    }
    return released;
  }

  /** Whether all that is held waits for a user event. */
  static boolean areAllAtRest() {
    return MOVING.get() == 0;
  }

  /** Leaves it to another thread to issue the operation, as soon as nothing is in its way. */
  void arm() {
    if (isGated()) {
      work = operation.park();
    }
    for (Operation earlier : operation.before()) {
      Hold other = earlier.hold;
      if (other != null) {
        other.precede(this);
      }
    }
    if (obstacles.decrementAndGet() == 0) {
      dispatch(new ArrayDeque<>(List.of(this)));
    }
  }

  /** Lets later operations go, once this one is issued. */
  void lift() {
    byQueue(freed()).values().forEach(Hold::dispatch);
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

  private ScheduledQueue scheduled() {
    return Objects.requireNonNull(operation.queue);
  }

  /** Work on one queue runs in turn anyway, so one thread issues it. */
  private static Map<ScheduledQueue, Deque<Hold>> byQueue(List<Hold> holds) {
    return holds.stream()
        .collect(groupingBy(hold -> hold.scheduled(), HashMap::new, toCollection(ArrayDeque::new)));
  }

  private static void dispatch(Deque<Hold> chain) {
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
      next.operation.issue(next.work.get(), true);
      next.operation.scheduler.backlog.issuedLate(next.operation);
      for (Deque<Hold> ready : byQueue(next.freed()).values()) {
        if (chain.isEmpty() || chain.getFirst().scheduled().equals(ready.getFirst().scheduled())) {
          chain.addAll(ready);
        } else {
          dispatch(ready);
        }
      }
    }
  }
}
