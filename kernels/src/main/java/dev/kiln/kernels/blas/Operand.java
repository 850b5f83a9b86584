package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.kernels.base.Checks;

/**
 * The memory of a vector or a matrix: equal runs of elements, from one end of a slice to the other.
 */
public sealed interface Operand permits Vector, Matrix {
  /** What errors call it. */
  String name();

  DeviceArray<?> array();

  /** The length of a run. */
  int width();

  /** The distance between the starts of two runs. */
  int leading();

  /** Checks that it shares no element with others. They may interleave, as two columns do. */
  default void checkApart(Operand... others) {
    for (Operand other : others) {
      Checks.require(!Overlap.exists(this, other), "%s overlaps %s", name(), other.name());
    }
  }

  /**
   * Lets go of an earlier fault, before a call that writes each element and reads none. What lies
   * in gaps would stay as the fault left it, so an operand that has any keeps the fault.
   */
  default void discard() {
    if (width() == leading() || width() == array().length()) {
      array().discard();
    }
  }

  /** A part of an array. The whole is not cut, since the runtime plans faster for a known array. */
  static <A> DeviceArray<A> trim(DeviceArray<A> array, int from, int to) {
    return to - from == array.length() ? array : array.slice(from, to - from);
  }
}
