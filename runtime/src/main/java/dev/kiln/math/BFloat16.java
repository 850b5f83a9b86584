package dev.kiln.math;

/**
 * The bfloat16 format, which is the upper half of a float: it has the same range, and 8 bits of
 * precision. A {@code short} holds the bits, and arithmetic is done in {@code float}.
 */
public final class BFloat16 {
  private static final int FLOAT_INFINITY = 0x7F800000;
  private static final int QUIET = 0x0040;

  private BFloat16() {}

  /** Returns the exact value. */
  public static float toFloat(short bits) {
    return Float.intBitsToFloat(bits << 16);
  }

  /**
   * Returns the nearest bfloat16, and the even one of two that are equally near. A NaN becomes a
   * quiet one.
   */
  public static short fromFloat(float value) {
    int bits = Float.floatToRawIntBits(value);
    // A carry out of the fraction raises the exponent, which is the right result.
    int rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    return (short) ((bits & Integer.MAX_VALUE) > FLOAT_INFINITY ? bits >> 16 | QUIET : rounded);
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
}
