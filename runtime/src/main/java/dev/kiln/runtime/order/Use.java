package dev.kiln.runtime.order;

/** What an operation does to the elements of an allocation from one position up to another. */
public record Use(Allocation allocation, int from, int to, Mode mode) {

  boolean overlaps(Use other) {
    return Math.max(from, other.from) < Math.min(to, other.to);
  }

  /** The ways to use memory. */
  public enum Mode {
    READ,
    /** Writes, but old values may matter or remain. */
    UPDATE,
    /** Writes every element and reads none, so an earlier fault no longer matters. */
    OVERWRITE,
    /** Overwrites the elements with those of the Java arrays that they stand for. */
    REFRESH;

    boolean reads() {
      return this == READ || this == UPDATE;
    }

    boolean writes() {
      return this != READ;
    }
  }
}
