package dev.kiln.runtime.order;

import dev.kiln.runtime.baseline.Changes;

/** What an operation does to the elements of an allocation from one position up to another. */
public record Use(Allocation allocation, int from, int to, Mode mode)
    implements Intervals.Interval {
  /** Work on a view of bytes is ordered as work on those bytes. */
  public Use {
    from = allocation.inOwner(from);
    to = allocation.inOwner(to);
    allocation = allocation.owner();
  }

  void lookForHostWrites() {
    Changes changes = allocation.changes();
    if (changes != null && mode.isWork()) {
      changes.lookIfDue(from, to);
    }
  }

  /** The ways to use memory. */
  public enum Mode {
    READ,
    /** Writes, but old values may matter or remain. */
    UPDATE,
    /** Writes every element, but old values may matter. */
    REWRITE,
    /** Writes every element and reads none, so an earlier fault no longer matters. */
    OVERWRITE,
    /** Overwrites the elements with those of the Java arrays that they stand for. */
    PUSH,
    /** Reads the elements for the Java arrays that they stand for. */
    PULL,
    /** Pulls them in spite of a fault. */
    SALVAGE;

    boolean inheritsFaults() {
      return this == READ || this == UPDATE || this == REWRITE || this == PULL;
    }

    boolean writes() {
      return this == UPDATE || fills();
    }

    boolean fills() {
      return this == REWRITE || this == OVERWRITE || this == PUSH;
    }

    /** Whether it is work on the elements, as opposed to bringing host and device into step. */
    boolean isWork() {
      return this != PUSH && this != PULL && this != SALVAGE;
    }
  }
}
