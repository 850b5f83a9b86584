package dev.kiln.kernels.math;

import dev.kiln.KernelCode;
import dev.kiln.math.Double2;
import dev.kiln.math.Float2;

/**
 * The cosine and sine of up to half a right angle, each within an ulp. The angle is given in right
 * angles, so that the caller need not round a multiple of pi.
 */
@KernelCode
public final class Octant {
  // Taylor's coefficients: T<n> is (pi / 2)^n / n!, with its sign in the cosine or the sine.
  private static final double T1 = Math.PI / 2;
  private static final double T2 = -T1 * T1 / 2;
  private static final double T3 = T2 * T1 / 3;
  private static final double T4 = -T3 * T1 / 4;
  private static final double T5 = T4 * T1 / 5;
  private static final double T6 = -T5 * T1 / 6;
  private static final double T7 = T6 * T1 / 7;
  private static final double T8 = -T7 * T1 / 8;
  private static final double T9 = T8 * T1 / 9;
  private static final double T10 = -T9 * T1 / 10;
  private static final double T11 = T10 * T1 / 11;
  private static final double T12 = -T11 * T1 / 12;
  private static final double T13 = T12 * T1 / 13;
  private static final double T14 = -T13 * T1 / 14;
  private static final double T15 = T14 * T1 / 15;
  private static final double T16 = -T15 * T1 / 16;
  private static final double T17 = T16 * T1 / 17;

  // What rounding takes from pi / 2. Without it every sine would err to the same side.
  private static final float FLOAT_REST = (float) (T1 - (float) T1);
  private static final double DOUBLE_REST = 6.123233995736766e-17;

  private Octant() {}

  /** The point of the unit circle at {@code x} right angles, for {@code x} within a half of 0. */
  public static Float2 point(float x) {
    float q = x * x;
    float cos = Math.fma(q, (float) T10, (float) T8);
    cos = Math.fma(q, Math.fma(q, Math.fma(q, cos, (float) T6), (float) T4), (float) T2);
    float sin = Math.fma(q, (float) T9, (float) T7);
    sin = Math.fma(q, Math.fma(q, Math.fma(q, sin, (float) T5), (float) T3), FLOAT_REST);
    return new Float2(Math.fma(q, cos, 1), Math.fma(x, (float) T1, x * sin));
  }

  /** The same in double precision. */
  public static Double2 point(double x) {
    double q = x * x;
    double cos = Math.fma(q, Math.fma(q, Math.fma(q, T16, T14), T12), T10);
    cos = Math.fma(q, Math.fma(q, Math.fma(q, Math.fma(q, cos, T8), T6), T4), T2);
    double sin = Math.fma(q, Math.fma(q, Math.fma(q, Math.fma(q, T17, T15), T13), T11), T9);
    sin = Math.fma(q, Math.fma(q, Math.fma(q, Math.fma(q, sin, T7), T5), T3), DOUBLE_REST);
    return new Double2(Math.fma(q, cos, 1), Math.fma(x, T1, x * sin));
  }
}
