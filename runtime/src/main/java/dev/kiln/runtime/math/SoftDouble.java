package dev.kiln.runtime.math;

import dev.kiln.KernelCode;

/**
 * The arithmetic of doubles, on their bits, for a device that has none. Floats only make guesses,
 * which integers then correct, so the device's own will do.
 */
@KernelCode
final class SoftDouble {
  private static final long SIGN = Long.MIN_VALUE;
  private static final long INFINITY = 0x7FFL << 52;
  private static final long NAN = 0xFFFL << 51;
  private static final int BIAS = 1023;

  private SoftDouble() {}

  static long negate(long a) {
    return a ^ SIGN;
  }

  static long add(long a, long b) {
    return sum(a, b, false);
  }

  static long subtract(long a, long b) {
    return sum(a, b ^ SIGN, false);
  }

  /** A sum that is rounded to odd can be rounded to a float without harm. */
  static long sum(long a, long b, boolean toOdd) {
    long first = size(a) >= size(b) ? a : b;
    long large = size(first);
    long small = size(a ^ b ^ first);
    if (large >= INFINITY) {
      return (a ^ b) == SIGN ? NAN : first;
    }
    int e = Math.max(field(large), 1);
    int f = Math.max(field(small), 1);
    long x = (large - ((long) (e - 1) << 52)) << 9;
    long y = shift((small - ((long) (f - 1) << 52)) << 9, e - f);
    long total = (a ^ b) < 0 ? x - y : x + y;
    if (total == 0) {
      return a & b & SIGN;
    }
    int up = Long.numberOfLeadingZeros(total) - 1;
    return round(first, e + 1 - up, toOdd ? shift(total << up, 10) << 10 : total << up);
  }

  static long multiply(long a, long b) {
    int exponent = field(a) + field(b);
    long x = (a << 11 | SIGN) >>> 1;
    long y = (b << 11 | SIGN) >>> 1;
    if (!isNormal(a) || !isNormal(b)) {
      if (isSpecial(a) || isSpecial(b)) {
        return specialProduct(a, b);
      }
      exponent = exponent(a) + exponent(b);
      x = significand(a);
      y = significand(b);
    }
    long high = Math.multiplyHigh(x, y);
    int carry = (int) (high >>> 61);
    return round(a ^ b, exponent - BIAS + carry, high << (2 - carry) | (x * y != 0 ? 1 : 0));
  }

  static long divide(long a, long b) {
    if (isSpecial(a) || isSpecial(b)) {
      // Zero and infinity are each other's reciprocals.
      return specialProduct(a, size(b) == 0 || size(b) == INFINITY ? b ^ INFINITY : b);
    }
    long rest = significand(a) >>> 10;
    long divisor = significand(b) >>> 10;
    float reciprocal = 0x1p19f / (float) (int) (divisor >> 24);
    long quotient = 0;
    for (int step = 0; step < 3; step++) {
      int digit = (int) ((float) (int) (rest >> 24) * reciprocal);
      quotient = (quotient << 19) + digit;
      rest = (rest << 19) - digit * divisor;
    }
    for (; rest < 0; rest += divisor) {
      quotient--;
    }
    for (; rest >= divisor; rest -= divisor) {
      quotient++;
    }
    int up = Long.numberOfLeadingZeros(quotient) - 1;
    return round(
        a ^ b, exponent(a) - exponent(b) + BIAS + 5 - up, quotient << up | (rest != 0 ? 1 : 0));
  }

  static long remainder(long a, long b) {
    if (size(a) >= INFINITY || size(b) > INFINITY || size(b) == 0) {
      return NAN;
    } else if (size(a) < size(b)) {
      return a;
    }
    long rest = significand(a) >>> 10;
    long divisor = significand(b) >>> 10;
    for (int steps = exponent(a) - exponent(b); steps >= 0; steps--) {
      rest = (rest >= divisor ? rest - divisor : rest) << 1;
    }
    int up = Long.numberOfLeadingZeros(rest) - 1;
    return rest == 0 ? a & SIGN : round(a, exponent(b) + 9 - up, rest << up);
  }

  static long sqrt(long a) {
    if (a <= 0 || a >= INFINITY) {
      return size(a) == 0 || a == INFINITY ? a : NAN;
    }
    int exponent = exponent(a) + BIAS;
    long square = significand(a) >>> (10 - (exponent & 1));
    float guess = (float) Math.sqrt((float) square);
    float slope = 0.5f / guess;
    long root = (int) guess;
    // The squares overflow, but their difference does not.
    root = (root << 14) + (int) ((float) (square - root * root) * slope * 0x1p14f);
    root = (root << 14) + (int) ((float) ((square << 28) - root * root) * slope);
    return round(0, exponent >> 1, settle(root, (square << 56) - root * root) << 7);
  }

  /**
   * Corrects a guess of a root by what its square falls short, and appends a bit that says whether
   * it is inexact.
   */
  static long settle(long root, long rest) {
    for (; rest < 0; root--) {
      rest += 2 * root - 1;
    }
    for (; rest > 2 * root; root++) {
      rest -= 2 * root + 1;
    }
    return root << 1 | (rest != 0 ? 1 : 0);
  }

  static long fma(long a, long b, long c) {
    if (isSpecial(a) || isSpecial(b)) {
      long product = specialProduct(a, b);
      if (size(product) == 0) {
        return size(c) == 0 ? product & c : c;
      }
      return size(c) > INFINITY || (product ^ c) == SIGN ? NAN : product;
    } else if (size(c) >= INFINITY) {
      return c;
    }
    // Both terms have 128 bits, with the unit at bit 124.
    long productHigh = Math.multiplyHigh(significand(a), significand(b));
    long productLow = significand(a) * significand(b);
    long addend = size(c) == 0 ? 0 : significand(c) >>> 2;
    int e = exponent(a) + exponent(b) - BIAS;
    int f = size(c) == 0 ? e : exponent(c);
    boolean leads = e >= f;
    long high = leads ? addend : productHigh;
    long low = leads ? 0 : productLow;
    int down = Math.abs(e - f);
    if (down >= 64) {
      low = shift(high, down - 64) | (low != 0 ? 1 : 0);
      high = 0;
    } else if (down > 0) {
      low = high << -down | low >>> down | (low << -down != 0 ? 1 : 0);
      high >>>= down;
    }
    if ((a ^ b ^ c) < 0) {
      high = low == 0 ? -high : ~high;
      low = -low;
    }
    long otherLow = leads ? productLow : 0;
    low += otherLow;
    high += (leads ? productHigh : addend) + ((low ^ SIGN) < (otherLow ^ SIGN) ? 1 : 0);
    long sign = (leads ? a ^ b : c) ^ high;
    if (high < 0) {
      high = low == 0 ? -high : ~high;
      low = -low;
    }
    int exponent = Math.max(e, f) + 2;
    if (high == 0) {
      // Only terms that were hardly shifted cancel so far, and their last bits are zeros.
      high = low >>> 2;
      low = 0;
      exponent -= 62;
    }
    int up = Long.numberOfLeadingZeros(high) - 1;
    long bits = high << up | low >>> 1 >>> (63 - up) | (low << up != 0 ? 1 : 0);
    return high == 0 ? 0 : round(sign, exponent - up, bits);
  }

  static boolean less(long a, long b) {
    return areNumbers(a, b) && rank(a) < rank(b);
  }

  static boolean lessEqual(long a, long b) {
    return areNumbers(a, b) && rank(a) <= rank(b);
  }

  static boolean equal(long a, long b) {
    return a == b ? size(a) <= INFINITY : size(a | b) == 0;
  }

  static long fromLong(long n) {
    int up = Long.numberOfLeadingZeros(Math.abs(n));
    long bits = Math.abs(n) << up;
    return n == 0 ? 0 : round(n, BIAS + 63 - up, bits >>> 1 | (bits & 1));
  }

  static long toLong(long a) {
    int exponent = field(a) - BIAS;
    if (exponent < 0 || size(a) > INFINITY) {
      return 0;
    } else if (exponent > 62) {
      return a < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    long whole = (a << 11 | SIGN) >>> (63 - exponent);
    return a < 0 ? -whole : whole;
  }

  static int toInt(long a) {
    return (int) Math.max(Integer.MIN_VALUE, Math.min(toLong(a), Integer.MAX_VALUE));
  }

  static long fromFloat(float x) {
    int bits = Float.floatToRawIntBits(x);
    int size = bits & Integer.MAX_VALUE;
    int up = Math.max(Integer.numberOfLeadingZeros(size) - 8, 0);
    long offset = size == 0 ? 0 : size >= 0x7F800000 ? 0x700 : BIAS - 127 - up;
    return (bits & SIGN) | (((long) size << (29 + up)) + (offset << 52));
  }

  static float toFloat(long a) {
    int sign = (int) (a >> 32) & Integer.MIN_VALUE;
    if (size(a) > INFINITY) {
      return Float.intBitsToFloat(sign | 0x7FC00000 | (int) (a << 12 >>> 41));
    }
    // Zeros and subnormals are so far below the least float that a false leading bit is lost.
    return SoftFloat.round(sign, field(a) - BIAS + 127, (int) shift((a << 11 | SIGN) >>> 1, 32));
  }

  /**
   * The nearest double.
   *
   * @param sign only its own sign counts
   * @param exponent biased, and of any size
   * @param bits the unit is bit 62, and bit 0 is set if any below it would be
   */
  private static long round(long sign, int exponent, long bits) {
    if (exponent < 1 || exponent > 0x7FE) {
      bits = exponent < 1 ? shift(bits, 1 - exponent) : 0;
      exponent = exponent < 1 ? 1 : 0x800;
    }
    // The unit, and a carry from rounding, add to the exponent.
    long rounded = (bits + 0x1FF + (bits >> 10 & 1)) >>> 10;
    return (sign & SIGN) | (((long) (exponent - 1) << 52) + rounded);
  }

  /** Shifts a positive number right by any count, and sets the last bit if a set one is lost. */
  static long shift(long bits, int count) {
    int down = Math.min(count, 63);
    return bits >>> down | (bits >>> down << down != bits ? 1 : 0);
  }

  private static long specialProduct(long a, long b) {
    long large = Math.max(size(a), size(b));
    boolean zero = size(a) == 0 || size(b) == 0;
    return large > INFINITY || (zero && large == INFINITY)
        ? NAN
        : ((a ^ b) & SIGN) | (zero ? 0 : INFINITY);
  }

  private static long size(long a) {
    return a & ~SIGN;
  }

  private static long rank(long a) {
    return a < 0 ? SIGN - a : a;
  }

  private static int field(long a) {
    return (int) (a >>> 52) & 0x7FF;
  }

  private static boolean areNumbers(long a, long b) {
    return Math.max(size(a), size(b)) <= INFINITY;
  }

  private static boolean isNormal(long a) {
    return field(a) != 0 && field(a) != 0x7FF;
  }

  private static boolean isSpecial(long a) {
    return size(a) == 0 || size(a) >= INFINITY;
  }

  /** The biased exponent, as if exponents went on below the least. */
  private static int exponent(long a) {
    return field(a) != 0 ? field(a) : 12 - Long.numberOfLeadingZeros(size(a));
  }

  /** With its leading one at bit 62. */
  private static long significand(long a) {
    return (a << Math.max(Long.numberOfLeadingZeros(size(a)), 11) | SIGN) >>> 1;
  }
}
