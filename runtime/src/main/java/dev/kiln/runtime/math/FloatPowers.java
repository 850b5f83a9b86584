package dev.kiln.runtime.math;

import dev.kiln.KernelCode;

/** Powers and roots of floats. */
@KernelCode
final class FloatPowers {
  private static final float INFINITY = Float.POSITIVE_INFINITY;

  private FloatPowers() {}

  /** It is short so that a driver inlines it, and a constant 2 leaves only the product. */
  static float pow(float x, float y) {
    return y == 2 ? x * x : signed(x, y);
  }

  private static float signed(float x, float y) {
    float size = Math.abs(x);
    boolean whole = (float) Math.rint(y) == y;
    if (y == 0) {
      return 1;
    } else if (Float.isNaN(x) || Float.isNaN(y) || (x < 0 && x > -INFINITY && !whole)) {
      return Float.NaN;
    }
    float power =
        FloatExponentials.scaledExp(FloatLogarithms.fineLog(size).times(FloatPair.of(y)), 0);
    if (size == 0 || size == INFINITY) {
      power = (size > 1) == (y > 0) ? INFINITY : 0;
    }
    return whole && (float) Math.rint(0.5f * y) != 0.5f * y ? Math.copySign(power, x) : power;
  }

  static float cbrt(float x) {
    FloatPair log = FloatLogarithms.roughLog(Math.abs(x));
    FloatPair third =
        FloatPair.orderedSum(log.high(), log.low())
            .times(new FloatPair(0.33333334f, -9.934108e-9f));
    return x == 0 || !Float.isFinite(x)
        ? x
        : Math.copySign(FloatExponentials.scaledExp(third, 0), x);
  }

  static float hypot(float x, float y) {
    float large = Math.max(Math.abs(x), Math.abs(y));
    int k = large > 0x1p40f ? 80 : large < 0x1p-40f ? -100 : 0;
    float a = x * Floats.twoTo(-k);
    float b = y * Floats.twoTo(-k);
    float root = FloatPair.product(a, a).plus(FloatPair.product(b, b)).sqrt().high();
    return Float.isInfinite(x) || Float.isInfinite(y) ? INFINITY : root * Floats.twoTo(k);
  }
}
