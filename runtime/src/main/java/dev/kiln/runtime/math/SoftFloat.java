package dev.kiln.runtime.math;

import dev.kiln.KernelCode;
import dev.kiln.math.FloatMath;

/**
 * Java's arithmetic of floats, for a device that flushes subnormals to zero or only approximates
 * quotients and roots. The operators in this class are the device's own. Most methods try one, and
 * keep its result if that shows that nothing was flushed.
 */
@KernelCode
final class SoftFloat {
  private static final int SIGN = Integer.MIN_VALUE;
  private static final int INFINITY = 0xFF << 23;

  /** Beside a term of this size a subnormal one is lost anyway, and no sum is subnormal. */
  private static final float SAFE = 0x1p-100f;

  /** Operands that are zero or at least this large lead to no subnormal, even in an fma. */
  private static final float SMALL = 0x1p-40f;

  private SoftFloat() {}

  /** Keeps a key of the least operand that is not zero. It starts as the greatest int. */
  static int watch(int least, float a) {
    return Math.min(least, 2 * bits(a) + Integer.MAX_VALUE);
  }

  /** A huge divisor leads to zero as a tiny factor does. */
  static int watchDivisor(int least, float b) {
    return Math.abs(b) > 1 / SMALL ? Integer.MIN_VALUE : least;
  }

  static boolean cameNearZero(int least) {
    return least < watch(Integer.MAX_VALUE, SMALL);
  }

  static boolean isOrdinary(float a) {
    return Math.abs(a) >= 0x1p-30f && Math.abs(a) <= 0x1p30f;
  }

  static float negate(float a) {
    return Float.intBitsToFloat(bits(a) ^ SIGN);
  }

  static float add(float a, float b) {
    if (Math.abs(a) < SAFE && Math.abs(b) < SAFE) {
      // A sum that is subnormal is exact, so it is rounded only once.
      float sum = inSteps(a) + inSteps(b);
      int size = Math.abs(sum) < 0x1p23f ? (int) Math.abs(sum) : size(sum) - (149 << 23);
      return Float.intBitsToFloat((bits(sum) & SIGN) | size);
    }
    return a + b;
  }

  static float subtract(float a, float b) {
    return add(a, negate(b));
  }

  static float multiply(float a, float b) {
    float product = a * b;
    return Math.abs(product) >= Float.MIN_NORMAL ? product : product(a, b);
  }

  /** {@code a * b + c} with two roundings, and only one test. */
  static float multiplyAdd(float a, float b, float c) {
    float product = a * b;
    return Math.abs(product) >= SAFE ? product + c : add(product(a, b), c);
  }

  private static float product(float a, float b) {
    if (isSpecial(a) || isSpecial(b)) {
      return unit(a) * unit(b);
    }
    long product = (long) significand(a) * significand(b);
    int bits = (int) (product >>> 17) | ((int) product << 15 != 0 ? 1 : 0);
    return round(bits(a) ^ bits(b), exponent(a) + exponent(b) - 126, bits);
  }

  /** For a device that rounds quotients correctly. */
  static float divide(float a, float b) {
    float quotient = a / b;
    return Math.abs(quotient) >= Float.MIN_NORMAL && Math.abs(quotient) <= Float.MAX_VALUE
        ? quotient
        : longDivision(a, b);
  }

  /** Improves the device's guess, and keeps it if the remainder proves it right. */
  static float quotient(float a, float b) {
    float reciprocal = 1 / b;
    float guess = a * reciprocal;
    guess = Math.fma(Math.fma(-b, guess, a), reciprocal, guess);
    return Math.abs(Math.fma(-b, guess, a)) < Math.abs(b) * (gap(guess) * 0.5f)
            && Math.abs(a) >= SAFE
            && Math.abs(guess) >= SAFE
        ? guess
        : longDivision(a, b);
  }

  /** The distance from a normal number to the next one towards zero. */
  private static float gap(float a) {
    return Float.intBitsToFloat((bits(a) - 1) & INFINITY) * 0x1p-23f;
  }

  private static float longDivision(float a, float b) {
    if (isSpecial(a) || isSpecial(b)) {
      return unit(a) / unit(b);
    }
    int divisor = significand(b);
    float reciprocal = 1 / (float) divisor;
    int quotient = (int) ((float) significand(a) * reciprocal * 0x1p26f);
    // The products overflow, but their difference does not.
    quotient += (int) ((float) ((significand(a) << 26) - quotient * divisor) * reciprocal);
    int rest = (significand(a) << 26) - quotient * divisor;
    for (; rest < 0; rest += divisor) {
      quotient--;
    }
    for (; rest >= divisor; rest -= divisor) {
      quotient++;
    }
    return round(
        bits(a) ^ bits(b), exponent(a) - exponent(b) + 130, quotient << 1 | (rest != 0 ? 1 : 0));
  }

  static float remainder(float a, float b) {
    float rest = a % b;
    return Math.abs(rest) >= Float.MIN_NORMAL
        ? rest
        : SoftDouble.toFloat(
            SoftDouble.remainder(SoftDouble.fromFloat(a), SoftDouble.fromFloat(b)));
  }

  /** For a device that rounds roots correctly. */
  static float sqrt(float a) {
    return isSubnormal(a) ? (float) Math.sqrt(2 * inSteps(a)) * 0x1p-75f : (float) Math.sqrt(a);
  }

  /** Like {@link #quotient}. */
  static float root(float a) {
    float reciprocal = FloatMath.rsqrt(a);
    float guess = a * reciprocal;
    guess = Math.fma(Math.fma(-guess, guess, a), 0.5f * reciprocal, guess);
    return Math.abs(Math.fma(-guess, guess, a)) < guess * gap(guess) && a >= SAFE
        ? guess
        : longRoot(a);
  }

  private static float longRoot(float a) {
    if (isSpecial(a) || bits(a) < 0) {
      return (float) Math.sqrt(unit(a));
    }
    int exponent = exponent(a) + 127;
    int square = significand(a) << (exponent & 1);
    float guess = (float) Math.sqrt((float) square * 0x1p27f);
    long root = (int) guess;
    root += (int) ((float) (((long) square << 27) - root * root) / (2 * guess));
    return round(
        0, (exponent >> 1) + 4, (int) SoftDouble.settle(root, ((long) square << 27) - root * root));
  }

  /** The device's fma. Rusticl's gives a zero of the wrong sign if a factor is zero. */
  static float fused(float a, float b, float c) {
    return a == 0 || b == 0 ? Float.intBitsToFloat(zeroSum(a * b, c)) : Math.fma(a, b, c);
  }

  private static int zeroSum(float product, float c) {
    return product == 0 && c == 0 ? bits(product) & bits(c) : bits(product + c);
  }

  static float fma(float a, float b, float c) {
    float result = fused(a, b, c);
    // A product that is zero, or has no bit below the normal numbers, leaves no subnormal.
    boolean coarse = Math.abs(result) >= Float.MIN_NORMAL || Math.abs(a * b) >= 0x1p-76f;
    if ((coarse || size(a) == 0 || size(b) == 0)
        && !(isSubnormal(a) || isSubnormal(b) || isSubnormal(c))) {
      return result;
    }
    long product = SoftDouble.multiply(SoftDouble.fromFloat(a), SoftDouble.fromFloat(b));
    return SoftDouble.toFloat(SoftDouble.sum(product, SoftDouble.fromFloat(c), true));
  }

  /** For a device that has doubles. */
  static double widen(float a) {
    return isSubnormal(a) ? inSteps(a) * 0x1p-149 : a;
  }

  /** For a device that has doubles. */
  static float narrow(double a) {
    return Math.abs(a) >= Float.MIN_NORMAL
        ? (float) a
        : SoftDouble.toFloat(Double.doubleToRawLongBits(a));
  }

  // Flushing never turns an order round, so the device's comparison can rule out NaN.
  static boolean less(float a, float b) {
    return a <= b && rank(a) < rank(b);
  }

  static boolean lessEqual(float a, float b) {
    return a <= b && rank(a) <= rank(b);
  }

  static boolean equal(float a, float b) {
    return a == b && rank(a) == rank(b);
  }

  static float floor(float a) {
    return isSubnormal(a) ? (bits(a) < 0 ? -1 : 0) : (float) Math.floor(a);
  }

  static float rint(float a) {
    return isSubnormal(a) ? Float.intBitsToFloat(bits(a) & SIGN) : (float) Math.rint(a);
  }

  static float rsqrt(float a) {
    return isSubnormal(a) ? FloatMath.rsqrt(2 * inSteps(a)) * 0x1p75f : FloatMath.rsqrt(a);
  }

  static float fastSin(float a) {
    return isSubnormal(a) ? a : FloatMath.fastSin(a);
  }

  /**
   * The nearest float.
   *
   * @param sign only its own sign counts
   * @param exponent biased, and of any size
   * @param bits positive, with the unit at bit 30. Bit 0 is set if any below it would be.
   */
  static float round(int sign, int exponent, int bits) {
    int up = Integer.numberOfLeadingZeros(bits) - 1;
    bits <<= up;
    exponent -= up;
    if (exponent < 1 || exponent > 0xFE) {
      int down = Math.min(1 - exponent, 31);
      bits = exponent < 1 ? bits >>> down | (bits << -down != 0 ? 1 : 0) : 0;
      exponent = exponent < 1 ? 1 : 0x100;
    }
    int rounded = (bits + 0x3F + (bits >> 7 & 1)) >>> 7;
    return Float.intBitsToFloat((sign & SIGN) | (((exponent - 1) << 23) + rounded));
  }

  /** A small number as a multiple of the least float. */
  private static float inSteps(float a) {
    int size = size(a) < 1 << 23 ? bits((float) size(a)) : size(a) + (149 << 23);
    return Float.intBitsToFloat((bits(a) & SIGN) | size);
  }

  /** Beside a zero, an infinity or NaN, only the sign of an ordinary number counts. */
  private static float unit(float a) {
    return isSpecial(a) ? a : bits(a) < 0 ? -1 : 1;
  }

  private static int bits(float a) {
    return Float.floatToRawIntBits(a);
  }

  private static int size(float a) {
    return bits(a) & ~SIGN;
  }

  private static int rank(float a) {
    return bits(a) < 0 ? SIGN - bits(a) : bits(a);
  }

  private static boolean isSubnormal(float a) {
    return ((size(a) - 1) ^ SIGN) < (0x7FFFFF ^ SIGN);
  }

  private static boolean isSpecial(float a) {
    return ((size(a) - 1) ^ SIGN) >= ((INFINITY - 1) ^ SIGN);
  }

  /** The biased exponent, as if exponents went on below the least. */
  private static int exponent(float a) {
    return size(a) >= 1 << 23 ? size(a) >> 23 : 9 - Integer.numberOfLeadingZeros(size(a));
  }

  /** With its leading one at bit 23. */
  private static int significand(float a) {
    return (bits(a) << Math.max(Integer.numberOfLeadingZeros(size(a)), 8) | SIGN) >>> 8;
  }
}
