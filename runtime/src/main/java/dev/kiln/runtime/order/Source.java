package dev.kiln.runtime.order;

import org.jspecify.annotations.Nullable;

/** Work from which later work can inherit a failure: an operation, or a step of a recorded run. */
interface Source {
  /** The operation that it is, or is a step of. */
  Operation whole();

  /** Its place among the work of its device. */
  long number();

  /** Whether what it writes is spoilt by a fault, or may yet turn out to be. */
  boolean isDoubtful();

  /** The failure that it passes on. Null if it is not settled. */
  @Nullable Failure spoiler();

  /** Of a source and another that may be null, the older that has a failure to pass on. */
  static @Nullable Source olderSpoilt(@Nullable Source spoilt, Source other) {
    return other.spoiler() != null && (spoilt == null || other.number() < spoilt.number())
        ? other
        : spoilt;
  }
}
