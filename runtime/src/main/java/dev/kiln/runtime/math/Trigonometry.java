package dev.kiln.runtime.math;

import static dev.kiln.runtime.math.Doubles.head;
import static dev.kiln.runtime.math.Doubles.top;

import dev.kiln.KernelCode;

/** The sine, cosine and tangent of doubles. */
@KernelCode
final class Trigonometry {
  private Trigonometry() {}

  static double sin(double x) {
    return turnedSine(x, 0);
  }

  static double cos(double x) {
    return turnedSine(x, 1);
  }

  private static double turnedSine(double x, int rightAngles) {
    Angle angle = Angle.of(x);
    int quadrant = angle.quadrant() + rightAngles;
    double size =
        (quadrant & 1) == 0
            ? sine(angle.high(), angle.low(), Angle.isSmall(x))
            : cosine(angle.high(), angle.low());
    return (quadrant & 2) == 0 ? size : -size;
  }

  private static double sine(double x, double low, boolean unreduced) {
    double z = x * x;
    double cube = z * x;
    double first = -0x1.5555555555549p-3;
    double p = 0x1.71de357b1fe7dp-19 + z * (-0x1.ae5e68a2b9cebp-26 + z * 0x1.5d93a5acfd57cp-33);
    p = 0x1.111111110f8a6p-7 + z * (-0x1.a01a019c161d5p-13 + z * p);
    if (Math.abs(x) < 0x1p-27) {
      return x;
    }
    return unreduced
        ? x + cube * (first + z * p)
        : x - (z * (0.5 * low - cube * p) - low - cube * first);
  }

  private static double cosine(double x, double low) {
    double z = x * x;
    double p = -0x1.27e4f809c52adp-22 + z * (0x1.1ee9ebdb4b1c4p-29 + z * -0x1.8fae9be8838d4p-37);
    p = 0x1.555555555554cp-5 + z * (-0x1.6c16c16c15177p-10 + z * (0x1.a01a019cb159p-16 + z * p));
    // Taking this from both 1 and z / 2 is exact, and leaves less to round.
    double shift =
        top(x) < 0x3FD33333 ? 0 : top(x) > 0x3FE90000 ? 0.28125 : Doubles.ofTop(top(x) - 0x200000);
    return 1 - shift - (0.5 * z - shift - (z * (z * p) - x * low));
  }

  static double tan(double x) {
    return tangent(Angle.of(x), false);
  }

  static double strictTan(double x) {
    return tangent(Angle.of(x), true);
  }

  private static double tangent(Angle angle, boolean strict) {
    boolean odd = (angle.quadrant() & 1) != 0;
    double x = angle.high();
    if (Math.abs(x) < 0x1p-28) {
      return odd ? negativeReciprocal(x, angle.low()) : x;
    } else if (top(x) < 0x3FE59428) {
      double rest = tangentRest(x, angle.low(), strict);
      return odd ? negativeReciprocal(x, rest) : x + rest;
    }
    // The series is slow near π/4, so this goes by the tangent of the distance from there.
    double sign = x < 0 ? -1 : 1;
    double distance = Math.PI / 4 - sign * x + (0x1.1a62633145c07p-55 - sign * angle.low());
    double rest = tangentRest(distance, 0, strict);
    double t = distance + rest;
    double one = odd ? -1 : 1;
    return sign * (one - 2 * (distance - (t * t / (t + one) - rest)));
  }

  /** Returns {@code tan(x + low) - x}. */
  private static double tangentRest(double x, double low, boolean strict) {
    double z = x * x;
    double w = z * z;
    double p = 0x1.344d8f2f26501p-11 + w * (0x1.47e88a03792a6p-14 + w * -0x1.375cbdb605373p-16);
    p = 0x1.111111110fe7ap-3 + w * (0x1.664f48406d637p-6 + w * (0x1.d6d22c9560328p-9 + w * p));
    double q = 0x1.026f71a8d1068p-12 + w * (0x1.2b80f32f0a7e9p-14 + w * 0x1.b2a7074bf7ad4p-16);
    q = 0x1.ba1ba1bb341fep-5 + w * (0x1.226e3e96e8493p-7 + w * (0x1.7dbc8fee08315p-10 + w * q));
    double cube = z * x;
    double third = 0x1.5555555555563p-2;
    double rest = low + z * (cube * (p + z * q) + low);
    if (strict) {
      return rest + third * cube;
    }
    // What fdlibm loses in the cube can take it just past the one ulp that Math allows.
    double lost = Math.fma(Math.fma(x, x, -z), x, Math.fma(z, x, -cube));
    return Math.fma(third, cube, rest + third * lost);
  }

  /** Returns {@code -1 / (x + rest)}, without the error of rounding that sum. */
  private static double negativeReciprocal(double x, double rest) {
    double sum = head(x + rest);
    double rough = -1 / (x + rest);
    double guess = head(rough);
    return guess + rough * (1 + guess * sum + guess * (rest - (sum - x)));
  }
}
