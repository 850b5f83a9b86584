package dev.kiln.math;

/**
 * Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw ("Parallel random
 * numbers: as easy as 1, 2, 3", 2011). It has no state: a seed, a stream and a position always give
 * the same numbers, on every device and in any order. Use the work-item's index as the stream, and
 * count the position up for each further draw. It is not fit for cryptography.
 */
public final class Philox {
  private static final int ROUNDS = 10;
  private static final long MULTIPLIER_0 = 0xD2511F53L;
  private static final long MULTIPLIER_1 = 0xCD9E8D57L;
  private static final int KEY_STEP_0 = 0x9E3779B9;
  private static final int KEY_STEP_1 = 0xBB67AE85;

  private static final float LN_2 = 0.6931472f;
  private static final int SQRT_HALF_BITS = 0x3F3504F3;
  private static final float RADIANS_PER_STEP = (float) (2 * Math.PI * 0x1p-32);

  private Philox() {}

  /** Returns the 128 random bits for a counter and a key. */
  public static Int4 bits(Int4 counter, Int2 key) {
    int x = counter.x();
    int y = counter.y();
    int z = counter.z();
    int w = counter.w();
    for (int round = 0; round < ROUNDS; round++) {
      long first = MULTIPLIER_0 * (x & 0xFFFFFFFFL);
      long second = MULTIPLIER_1 * (z & 0xFFFFFFFFL);
      x = (int) (second >>> 32) ^ y ^ (key.x() + round * KEY_STEP_0);
      y = (int) second;
      z = (int) (first >>> 32) ^ w ^ (key.y() + round * KEY_STEP_1);
      w = (int) first;
    }
    return new Int4(x, y, z, w);
  }

  /**
   * Returns 128 random bits. The seed is the key, and the counter is the position and then the
   * stream, each with its low half first.
   */
  public static Int4 bits(long seed, long stream, long position) {
    return bits(Int4.of(halves(position), halves(stream)), halves(seed));
  }

  /** Returns four multiples of 2^-24, uniform in [0, 1). */
  public static Float4 uniform(long seed, long stream, long position) {
    return bits(seed, stream, position).shiftRightUnsigned(8).toFloat().mul(0x1p-24f);
  }

  /** Returns two multiples of 2^-53, uniform in [0, 1). */
  public static Double2 uniformDouble(long seed, long stream, long position) {
    Int4 bits = bits(seed, stream, position);
    return new Double2(fraction(bits.low()), fraction(bits.high()));
  }

  /**
   * Returns four independent values of the standard normal distribution, by the Box-Muller
   * transform. None is further than 5.77 from 0.
   */
  public static Float4 normal(long seed, long stream, long position) {
    Int4 bits = bits(seed, stream, position);
    return Float4.of(normalPair(bits.low()), normalPair(bits.high()));
  }

  private static Int2 halves(long value) {
    return new Int2((int) value, (int) (value >>> 32));
  }

  private static double fraction(Int2 bits) {
    return (double) (((long) bits.y() << 32 | (bits.x() & 0xFFFFFFFFL)) >>> 11) * 0x1p-53;
  }

  // Math.log, sin and cos differ in their last bits from one device to the next. The series below
  // use only operations that are exact everywhere, so normal numbers are reproducible too.
  private static Float2 normalPair(Int2 bits) {
    float aboveZero = ((bits.x() >>> 8) + 1) * 0x1p-24f;
    return direction(bits.y()).mul((float) Math.sqrt(-2 * log(aboveZero)));
  }

  private static float log(float value) {
    // value = m * 2^exponent with m within a factor of sqrt(2) of 1, and log m = 2 artanh s.
    int bits = Float.floatToRawIntBits(value);
    int exponent = (bits - SQRT_HALF_BITS) >> 23;
    float m = Float.intBitsToFloat(bits - (exponent << 23));
    float s = (m - 1) / (m + 1);
    float q = s * s;
    return exponent * LN_2
        + 2 * s * (1 + q * (1f / 3 + q * (1f / 5 + q * (1f / 7 + q * (1f / 9)))));
  }

  /** Returns the cosine and sine of an angle of which 2^32 make a turn. */
  private static Float2 direction(int angle) {
    int quarter = (angle + (1 << 29)) >>> 30;
    float a = (angle - (quarter << 30)) * RADIANS_PER_STEP;
    float q = a * a;
    float sin = a * (1 - q * (1f / 6 - q * (1f / 120 - q * (1f / 5040 - q * (1f / 362880)))));
    float cos = 1 - q * (1f / 2 - q * (1f / 24 - q * (1f / 720 - q * (1f / 40320))));
    Float2 turned = (quarter & 1) == 0 ? new Float2(cos, sin) : new Float2(-sin, cos);
    return quarter < 2 ? turned : turned.negate();
  }
}
