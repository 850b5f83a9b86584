package dev.kiln.math;

/**
 * IEEE 754 binary16 as a storage format: a {@code short} holds the bits, and arithmetic is done in
 * {@code float}. It needs no half-float support from the device.
 */
public final class Half {
  private static final int SIGN = 0x8000;
  private static final int INFINITY = 0x7C00;
  private static final int QUIET = 0x0200;
  private static final int FRACTION = 0x03FF;

  /** How many more bits of fraction a float has. */
  private static final int EXTRA_BITS = 13;

  /** The difference between the biases of the two exponents, in a float's position. */
  private static final int REBIAS = (127 - 15) << 23;

  private static final int FLOAT_INFINITY = 0x7F800000;

  /** The bits of 65520, halfway from the greatest half to 2^16. */
  private static final int FLOAT_OVERFLOW = 0x477FF000;

  /** The bits of 2^-14, the least normal half. */
  private static final int FLOAT_NORMAL = 0x38800000;

  private Half() {}

  /** Returns the exact value of a half. A NaN becomes a quiet one with the same payload. */
  public static float toFloat(short half) {
    int magnitude = half & ~SIGN & 0xFFFF;
    int bits;
    if (magnitude <= FRACTION) {
      bits = Float.floatToRawIntBits(magnitude * 0x1p-24f);
    } else if (magnitude < INFINITY) {
      bits = (magnitude << EXTRA_BITS) + REBIAS;
    } else {
      bits = FLOAT_INFINITY | (magnitude > INFINITY ? magnitude | QUIET : magnitude) << EXTRA_BITS;
    }
    return Float.intBitsToFloat((half & SIGN) << 16 | bits);
  }

  /** Returns the nearest half, and the even one of two that are equally near. */
  public static short fromFloat(float value) {
    int bits = Float.floatToRawIntBits(value);
    int magnitude = bits & Integer.MAX_VALUE;
    int half;
    if (magnitude > FLOAT_INFINITY) {
      half = INFINITY | QUIET | (magnitude >> EXTRA_BITS & FRACTION);
    } else if (magnitude >= FLOAT_OVERFLOW) {
      half = INFINITY;
    } else if (magnitude >= FLOAT_NORMAL) {
      // A carry out of the fraction raises the exponent, which is the right result.
      half = shiftRounding(magnitude - REBIAS, EXTRA_BITS);
    } else {
      // Count units of 2^-24. Every shift from 25 up gives 0.
      int significand = (magnitude & 0x7FFFFF) | 0x800000;
      half = shiftRounding(significand, Math.min(126 - (magnitude >> 23), 25));
    }
    return (short) ((bits >>> 16 & SIGN) | half);
  }

  /** Returns the value of one element. */
  public static float load(short[] array, int index) {
    return toFloat(array[index]);
  }

  /** Returns the values of four neighbouring elements. */
  public static Float4 load4(short[] array, int offset) {
    Short4 bits = Short4.load(array, offset);
    return new Float4(toFloat(bits.x()), toFloat(bits.y()), toFloat(bits.z()), toFloat(bits.w()));
  }

  /** Returns the values of eight neighbouring elements. */
  public static Float8 load8(short[] array, int offset) {
    Short8 bits = Short8.load(array, offset);
    return new Float8(
        toFloat(bits.s0()),
        toFloat(bits.s1()),
        toFloat(bits.s2()),
        toFloat(bits.s3()),
        toFloat(bits.s4()),
        toFloat(bits.s5()),
        toFloat(bits.s6()),
        toFloat(bits.s7()));
  }

  /** Rounds a value into one element. */
  public static void store(short[] array, int index, float value) {
    array[index] = fromFloat(value);
  }

  /** Rounds four values into neighbouring elements. */
  public static void store4(short[] array, int offset, Float4 values) {
    new Short4(
            fromFloat(values.x()),
            fromFloat(values.y()),
            fromFloat(values.z()),
            fromFloat(values.w()))
        .store(array, offset);
  }

  /** Rounds eight values into neighbouring elements. */
  public static void store8(short[] array, int offset, Float8 values) {
    new Short8(
            fromFloat(values.s0()),
            fromFloat(values.s1()),
            fromFloat(values.s2()),
            fromFloat(values.s3()),
            fromFloat(values.s4()),
            fromFloat(values.s5()),
            fromFloat(values.s6()),
            fromFloat(values.s7()))
        .store(array, offset);
  }

  private static int shiftRounding(int value, int count) {
    int odd = value >> count & 1;
    return (value + (1 << (count - 1)) - 1 + odd) >> count;
  }
}
