package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Lane;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** An in-order queue as the scheduler sees it. It compares by identity, as a lane can be reused. */
public final class Line {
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

  private final Lane lane;
  private final boolean profiling;

  public Line(Lane lane, boolean profiling, boolean ordered) {
    this.lane = lane;
    this.profiling = profiling;
    this.ordered = ordered;
  }

  public Lane lane() {
    return lane;
  }

  boolean profiling() {
    return profiling;
  }
}
