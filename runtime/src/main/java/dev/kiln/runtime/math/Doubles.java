package dev.kiln.runtime.math;

import dev.kiln.KernelCode;

/** Takes doubles apart, and scales them. */
@KernelCode
final class Doubles {
  private Doubles() {}

  /** The exponent and the first 20 bits of the fraction, in which fdlibm states its thresholds. */
  static int top(double x) {
    return (int) (Double.doubleToRawLongBits(x) >> 32) & Integer.MAX_VALUE;
  }

  static double ofTop(int top) {
    return Double.longBitsToDouble((long) top << 32);
  }

  /** The first 21 bits. The product of two such numbers is exact. */
  static double head(double x) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(x) & -1L << 32);
  }

  /** For the exponents of normal numbers. */
  static double twoTo(int n) {
    return Double.longBitsToDouble((long) (n + 1023) << 52);
  }

  /** Scales a number near 1 by up to twice the greatest exponent. Only the last step can round. */
  static double scale(double x, int n) {
    return x * twoTo(n >> 1) * twoTo(n - (n >> 1));
  }

  /** The exponent of a finite number that is not zero, even a subnormal one. */
  static int exponent(double x) {
    return top(x) < 0x00100000 ? Math.getExponent(x * 0x1p54) - 54 : Math.getExponent(x);
  }

  /** The same number with its exponent set to zero. */
  static double significand(double x) {
    long bits = Double.doubleToRawLongBits(top(x) < 0x00100000 ? x * 0x1p54 : x);
    return Double.longBitsToDouble((bits & ~(0x7FFL << 52)) | 0x3FFL << 52);
  }

  static double scalb(double x, int n) {
    int exponent = (int) Math.max(-1100, Math.min((long) exponent(x) + n, 1100));
    return x == 0 || !Double.isFinite(x) ? x : scale(significand(x), exponent);
  }
}
