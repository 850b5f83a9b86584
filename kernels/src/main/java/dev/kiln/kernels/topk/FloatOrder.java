package dev.kiln.kernels.topk;

import dev.kiln.KernelCode;
import dev.kiln.kernels.base.Ranks;

// Twins: double int long
/**
 * The order of a row's elements, best first. An index past the row's end pads a list, and comes
 * after every element.
 */
@KernelCode
final class FloatOrder {
  /** The bits that a key has to spare. Where it has any, it holds the index too. */
  static final int SPARE = Long.SIZE - Float.SIZE;

  private FloatOrder() {}

  /** The greater key is better. */
  static long key(float[] x, int start, int columns, int flip, int index) {
    // The clamp spares a branch, which would hold up the next load.
    float value = x[Math.max(0, Math.min(start + Math.min(index, columns - 1), x.length - 1))];
    long rank = Ranks.of(value) ^ flip;
    long high = index < columns ? rank << SPARE : Long.MIN_VALUE;
    return SPARE == 0 ? high : high | (Integer.MAX_VALUE - index);
  }

  static boolean before(long key, int index, long otherKey, int otherIndex) {
    return key > otherKey || (SPARE == 0 && key == otherKey && index < otherIndex);
  }

  /** The index of an element, from its key if that holds it. */
  static int index(long key, int[] indexes, int at) {
    return SPARE == 0 ? indexes[at] : Integer.MAX_VALUE - (int) key;
  }
}
