package dev.kiln.kernels.sort;

import dev.kiln.KernelCode;
import dev.kiln.kernels.base.Ranks;

/** The order of keys, which is that of {@code Arrays.sort}. */
@KernelCode
final class Keys {
  static final int BITS = 8;
  static final int DIGITS = 1 << BITS;

  private Keys() {}

  static int digit(int key, int shift) {
    return ((key ^ Integer.MIN_VALUE) >>> shift) & (DIGITS - 1);
  }

  static int digit(long key, int shift) {
    return (int) ((key ^ Long.MIN_VALUE) >>> shift) & (DIGITS - 1);
  }

  static int digit(float key, int shift) {
    return digit(Ranks.of(key), shift);
  }

  static int digit(double key, int shift) {
    return digit(Ranks.of(key), shift);
  }

  /** A key of the same type whose digits are all the highest. */
  static int last(int unused) {
    return Integer.MAX_VALUE;
  }

  static long last(long unused) {
    return Long.MAX_VALUE;
  }

  static float last(float unused) {
    return Float.NaN;
  }

  static double last(double unused) {
    return Double.NaN;
  }
}
