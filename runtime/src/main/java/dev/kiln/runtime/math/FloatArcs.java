package dev.kiln.runtime.math;

import static java.lang.Math.fma;

import dev.kiln.KernelCode;

/** The inverse trigonometric functions of floats. */
@KernelCode
final class FloatArcs {
  private FloatArcs() {}

  static float asin(float x) {
    float size = Math.abs(x);
    FloatPair angle = smallArc(size);
    float whole = (size <= 0.5f ? angle : rightAngles(1).plus(angle.scaled(-2))).rounded();
    return size > 1 ? Float.NaN : Math.copySign(whole, x);
  }

  static float acos(float x) {
    float size = Math.abs(x);
    FloatPair start = rightAngles(size <= 0.5f ? 1 : x < 0 ? 2 : 0);
    FloatPair angle = smallArc(size).scaled(Math.copySign(1, x) * (size <= 0.5f ? -1 : 2));
    return size > 1 ? Float.NaN : start.plus(angle).rounded();
  }

  /** The arc sine up to 1/2, and half the arc cosine above. */
  private static FloatPair smallArc(float x) {
    float z = x <= 0.5f ? x * x : fma(x, -0.5f, 0.5f);
    FloatPair sine = x <= 0.5f ? FloatPair.of(x) : FloatPair.of(z).sqrt();
    float p = fma(fma(fma(0.037673127f, z, 0.014329189f), z, 0.031836055f), z, 0.044513635f);
    p = fma(fma(p, z, 0.07500521f), z, 0.1666666f);
    return new FloatPair(sine.high(), fma(sine.high() * z, p, sine.low()));
  }

  static float atan(float x) {
    return atan2(x, 1);
  }

  static float atan2(float y, float x) {
    float large = Math.max(Math.abs(x), Math.abs(y));
    float small = Math.min(Math.abs(x), Math.abs(y));
    if (large == 0 || large == Float.POSITIVE_INFINITY) {
      small = small == Float.POSITIVE_INFINITY ? 1 : 0;
      large = 1;
    }
    // This keeps the division away from both ends of the range.
    float factor =
        large > 0x1p100f ? 0x1p-40f : large < 0x1p-40f ? 0x1p100f : large < 0x1p40f ? 0x1p40f : 1;
    FloatPair angle = octant(small * factor, large * factor);
    boolean steep = Math.abs(y) > Math.abs(x);
    boolean left = Float.floatToRawIntBits(x) < 0;
    FloatPair start = rightAngles(steep ? 1 : left ? 2 : 0);
    return Math.copySign(start.plus(angle.scaled(steep == left ? 1 : -1)).rounded(), y);
  }

  /** The arc tangent of a slope of at most 1. Above 1/2 it is measured from the diagonal. */
  private static FloatPair octant(float rise, float run) {
    boolean upper = rise > 0.5f * run;
    FloatPair slope =
        FloatPair.of(upper ? rise - run : rise).over(FloatPair.orderedSum(run, upper ? rise : 0));
    float t = slope.high();
    float z = t * t;
    float p = fma(fma(fma(0.0390707f, z, -0.08010987f), z, 0.10948865f), z, -0.14273152f);
    p = fma(fma(p, z, 0.19999556f), z, -0.33333328f);
    var angle = new FloatPair(t, fma(z, fma(t, p, -slope.low()), slope.low()));
    return rightAngles(upper ? 0.5f : 0).plus(angle);
  }

  private static FloatPair rightAngles(float count) {
    return new FloatPair(1.5707964f, -4.371139e-8f).scaled(count);
  }
}
