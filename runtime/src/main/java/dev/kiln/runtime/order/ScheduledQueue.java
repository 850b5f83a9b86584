package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.BackendQueue;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An in-order queue as the scheduler sees it. It compares by identity, as a back end's queue can be
 * reused.
 */
public final class ScheduledQueue {
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  /** Tells it from the others in a trace. */
  final int number = NUMBERS.incrementAndGet();

  /** If not, it is one of several that make up a queue, and work may pass what is held back. */
  final boolean ordered;

  /** The latest held operation that later ones must follow. The scheduler's lock guards it. */
  @Nullable Operation gate;

  /** Its asynchronous operations that are held. The backlog's lock guards it. */
  final Set<Operation> held = new LinkedHashSet<>();

  /** Those of them that no barrier follows yet, if it is not ordered. */
  final Set<Operation> sinceBarrier = new LinkedHashSet<>();

  private final BackendQueue backendQueue;
  private final boolean profiling;

  public ScheduledQueue(BackendQueue backendQueue, boolean profiling, boolean ordered) {
    this.backendQueue = backendQueue;
    this.profiling = profiling;
    this.ordered = ordered;
  }

  public BackendQueue backend() {
    return backendQueue;
  }

  boolean profiling() {
    return profiling;
  }
}
