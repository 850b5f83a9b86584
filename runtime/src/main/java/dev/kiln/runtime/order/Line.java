package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Lane;

/** A queue as the scheduler sees it. It compares by identity, because a lane can be reused. */
public final class Line {
  private final Lane lane;
  private final boolean profiling;

  public Line(Lane lane, boolean profiling) {
    this.lane = lane;
    this.profiling = profiling;
  }

  public Lane lane() {
    return lane;
  }

  boolean profiling() {
    return profiling;
  }
}
