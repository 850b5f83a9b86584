package dev.kiln.runtime.math;

import static java.lang.Math.fma;

import dev.kiln.KernelCode;

/** The logarithms of floats. */
@KernelCode
final class FloatLogarithms {
  /** Short enough that its product with an exponent is exact. */
  private static final float LN2_HIGH = 0x1.62e4p-1f;

  private static final float LN2_LOW = 1.4286068e-6f;

  private FloatLogarithms() {}

  /** The number {@code 2^doublings * (1 + excess)}, whose second factor is within √2 of 1. */
  private record Factors(int doublings, float excess) {
    static Factors of(float x) {
      int bits = Floats.normalBits(x);
      int doublings = (bits - 0x3F3504F3) >> 23;
      return new Factors(doublings, Float.intBitsToFloat(bits - (doublings << 23)) - 1);
    }
  }

  static float log(float x) {
    return unlessSpecial(x, roughLog(x).rounded());
  }

  static float log10(float x) {
    FloatPair log = roughLog(x);
    var perLn10 = new FloatPair(0.4342945f, -1.010305e-8f);
    return unlessSpecial(x, FloatPair.orderedSum(log.high(), log.low()).times(perLn10).rounded());
  }

  static float log1p(float x) {
    FloatPair sum = FloatPair.sum(1, x);
    Factors factors = Factors.of(sum.high());
    int k = factors.doublings;
    float f = k == 0 ? x : factors.excess;
    // What the sum lost, over the sum.
    float lost = k == 0 || k > 30 ? 0 : sum.low() * Floats.twoTo(-k) * fma(f, f - 1, 1);
    return x == 0 ? x : unlessSpecial(sum.high(), series(k, f, lost).rounded());
  }

  private static float unlessSpecial(float x, float log) {
    float special = x == 0 ? Float.NEGATIVE_INFINITY : x < 0 ? Float.NaN : x;
    return x > 0 && x < Float.POSITIVE_INFINITY ? log : special;
  }

  /** About 26 bits, for a finite, positive number. */
  static FloatPair roughLog(float x) {
    Factors factors = Factors.of(x);
    return series(factors.doublings, factors.excess, 0);
  }

  private static FloatPair series(float k, float f, float addend) {
    float p = fma(fma(fma(-0.0762317f, f, 0.12914729f), f, -0.132475f), f, 0.14180596f);
    p = fma(fma(fma(fma(p, f, -0.1660843f), f, 0.20002013f), f, -0.2500161f), f, 0.33333325f);
    FloatPair sum = FloatPair.orderedSum(k * LN2_HIGH, f);
    float low = sum.low() + fma(k, LN2_LOW, addend);
    return new FloatPair(sum.high(), fma(fma(p, f, -0.49999988f) * f, f, low));
  }

  /** About 34 bits, since a power multiplies the error by up to 100. */
  static FloatPair fineLog(float x) {
    Factors factors = Factors.of(x);
    FloatPair s = FloatPair.of(factors.excess).over(FloatPair.orderedSum(2, factors.excess));
    FloatPair square = s.times(s);
    float z = square.high();
    float p = z * fma(fma(0.117101274f, z, 0.14273538f), z, 0.20000076f);
    FloatPair odd = s.times(square).times(FloatPair.orderedSum(0.33333334f, p - 9.934108e-9f));
    float k = factors.doublings;
    FloatPair log =
        new FloatPair(k * LN2_HIGH, 0)
            .plus(FloatPair.product(k, LN2_LOW))
            .plus(s.plus(odd).scaled(2));
    return FloatPair.orderedSum(log.high(), log.low());
  }
}
