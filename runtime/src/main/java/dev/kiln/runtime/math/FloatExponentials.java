package dev.kiln.runtime.math;

import static dev.kiln.runtime.math.Floats.ROUNDER;
import static java.lang.Math.fma;

import dev.kiln.KernelCode;

/** The exponential and hyperbolic functions of floats. */
@KernelCode
final class FloatExponentials {
  private FloatExponentials() {}

  /** The number {@code 2^doublings * (1 + excess)}. */
  private record Growth(int doublings, FloatPair excess) {}

  static float exp(float x) {
    return scaledExp(FloatPair.of(x), 0);
  }

  /** Returns {@code exp(x) * 2^doublings}, for no more than one either way. */
  static float scaledExp(FloatPair x, int doublings) {
    Growth growth = growth(x);
    FloatPair sum = FloatPair.orderedSum(1, growth.excess.high());
    float near = sum.high() + (sum.low() + growth.excess.low());
    float power = Floats.scale(near, growth.doublings + doublings);
    return x.high() > 90 ? Float.POSITIVE_INFINITY : x.high() < -105 ? 0 : power;
  }

  private static Growth growth(FloatPair x) {
    float count = fma(x.high(), 1.442695f, ROUNDER);
    float r = fma(count - ROUNDER, -0.6931472f, x.high()); // Exact.
    float low = fma(count - ROUNDER, 1.9046542e-9f, x.low());
    float p = fma(fma(fma(1.9764414e-4f, r, 0.0013932381f), r, 0.008333543f), r, 0.041666493f);
    float curve = r * r * fma(fma(p, r, 0.16666666f), r, 0.5f);
    return new Growth(Floats.whole(count), new FloatPair(r, fma(low, 1 + r + curve, curve)));
  }

  /** For arguments too small to overflow. */
  private static FloatPair expLessOne(float x) {
    Growth growth = growth(FloatPair.of(x));
    float power = Floats.twoTo(growth.doublings);
    return FloatPair.sum(power, -1).plus(growth.excess.scaled(power));
  }

  static float expm1(float x) {
    return x == 0 ? x : Math.abs(x) > 20 ? exp(x) - 1 : expLessOne(x).rounded();
  }

  static float sinh(float x) {
    float size = Math.abs(x);
    return size < 0x1p-12f ? x : Math.copySign(hyperbolic(size, -1), x);
  }

  static float cosh(float x) {
    return hyperbolic(Math.abs(x), 1);
  }

  /** Returns {@code (exp(x) + sign * exp(-x)) / 2}. */
  private static float hyperbolic(float x, float sign) {
    if (x > 10) {
      return scaledExp(FloatPair.of(x), -1);
    }
    return 0.5f
        * expLessOne(x).plus(expLessOne(-x).scaled(sign)).plus(FloatPair.of(1 + sign)).rounded();
  }

  static float tanh(float x) {
    float size = Math.abs(x);
    FloatPair t = expLessOne(size > 10 ? 20 : 2 * size);
    return size < 0x1p-13f ? x : Math.copySign(t.over(t.plus(FloatPair.of(2))).rounded(), x);
  }
}
