package dev.kiln.runtime.math;

import dev.kiln.KernelCode;

/**
 * The built-ins on doubles that are otherwise OpenCL C, for a device without doubles. Each has its
 * built-in's name, and is adapted like a user's code.
 */
@KernelCode
final class DoubleBuiltins {
  private static final long INFINITY = 0x7FFL << 52;

  private DoubleBuiltins() {}

  static boolean isNaN(double a) {
    return bits(abs(a)) > INFINITY;
  }

  static boolean isInfinite(double a) {
    return bits(abs(a)) == INFINITY;
  }

  static boolean isFinite(double a) {
    return bits(abs(a)) < INFINITY;
  }

  static long doubleToLongBits(double a) {
    return isNaN(a) ? 0xFFFL << 51 : bits(a);
  }

  static int hashCode(double a) {
    return Long.hashCode(doubleToLongBits(a));
  }

  static int getExponent(double a) {
    return (int) (bits(abs(a)) >> 52) - 1023;
  }

  static double ulp(double a) {
    long field = bits(abs(a)) >> 52;
    long bits = field > 52 ? (field - 52) << 52 : 1L << Math.max(field - 1, 0);
    return isFinite(a) ? Double.longBitsToDouble(bits) : abs(a);
  }

  static double abs(double a) {
    return Double.longBitsToDouble(bits(a) & Long.MAX_VALUE);
  }

  static double copySign(double a, double b) {
    return Double.longBitsToDouble(bits(abs(a)) | (bits(b) & Long.MIN_VALUE));
  }

  static double strictCopySign(double a, double b) {
    return copySign(a, isNaN(b) ? 1 : b);
  }

  static double signum(double a) {
    return a == 0 || isNaN(a) ? a : copySign(1, a);
  }

  static int compare(double a, double b) {
    return Long.compare(rank(a), rank(b));
  }

  static double min(double a, double b) {
    return isNaN(a) || (!isNaN(b) && rank(a) <= rank(b)) ? a : b;
  }

  static double max(double a, double b) {
    return rank(a) >= rank(b) ? a : b;
  }

  static double sum(double a, double b) {
    return a + b;
  }

  static double floor(double a) {
    int exponent = getExponent(a);
    if (exponent < 0) {
      return a < 0 ? -1 : copySign(0, a);
    }
    long fraction = exponent < 52 ? (1L << (52 - exponent)) - 1 : 0;
    return Double.longBitsToDouble((bits(a) + (bits(a) < 0 ? fraction : 0)) & ~fraction);
  }

  static double ceil(double a) {
    return -floor(-a);
  }

  static double rint(double a) {
    return getExponent(a) < 52 ? copySign(abs(a) + 0x1p52 - 0x1p52, a) : a;
  }

  static long round(double a) {
    double whole = floor(a);
    return (long) whole + (a - whole >= 0.5 ? 1 : 0);
  }

  static double nextUp(double a) {
    long bits = a == 0 ? 0 : bits(a);
    return a < Double.POSITIVE_INFINITY ? Double.longBitsToDouble(bits + (bits < 0 ? -1 : 1)) : a;
  }

  static double nextDown(double a) {
    return -nextUp(-a);
  }

  static double nextAfter(double a, double b) {
    return a < b ? nextUp(a) : a > b ? nextDown(a) : isNaN(a) ? a : b;
  }

  static double toRadians(double a) {
    return a * 0.017453292519943295;
  }

  static double toDegrees(double a) {
    return a * 57.29577951308232;
  }

  static double IEEEremainder(double a, double b) {
    double size = abs(b);
    double r = abs(a % (size + size));
    r = r + r <= size ? r : 2 * (r - size) < size ? r - size : r - size - size;
    return bits(a) < 0 ? -r : r;
  }

  private static long bits(double a) {
    return Double.doubleToRawLongBits(a);
  }

  /** The place in the order of {@link Double#compare}. */
  private static long rank(double a) {
    long bits = doubleToLongBits(a);
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }
}
