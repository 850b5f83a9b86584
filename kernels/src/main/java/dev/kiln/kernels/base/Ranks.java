package dev.kiln.kernels.base;

import dev.kiln.KernelCode;

/**
 * Maps values to integers that compare as {@code Arrays.sort} orders the values: -0.0 before 0.0,
 * and NaN last, with the greatest integer. The rank of a 32-bit value fits an {@code int}.
 */
@KernelCode
public final class Ranks {
  private Ranks() {}

  public static int of(int value) {
    return value;
  }

  public static long of(long value) {
    return value;
  }

  public static int of(float value) {
    int bits = Float.floatToRawIntBits(value);
    return Float.isNaN(value) ? Integer.MAX_VALUE : bits ^ (bits >> 31 >>> 1);
  }

  public static long of(double value) {
    long bits = Double.doubleToRawLongBits(value);
    return Double.isNaN(value) ? Long.MAX_VALUE : bits ^ (bits >> 63 >>> 1);
  }

  public static boolean isNaN(int value) {
    return false;
  }

  public static boolean isNaN(long value) {
    return false;
  }

  public static boolean isNaN(float value) {
    return Float.isNaN(value);
  }

  public static boolean isNaN(double value) {
    return Double.isNaN(value);
  }
}
