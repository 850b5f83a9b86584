package dev.kiln.runtime.math;

import static dev.kiln.runtime.math.Floats.ROUNDER;
import static java.lang.Math.fma;

import dev.kiln.KernelCode;

/** The sine, cosine and tangent of floats. */
@KernelCode
final class FloatTrigonometry {
  private FloatTrigonometry() {}

  /** A count of right angles, right modulo 4, and a rest of at most about π/4. */
  private record FloatAngle(int quadrant, FloatPair rest) {}

  static float sin(float x) {
    return x == 0 ? x : turnedSine(x, 0);
  }

  static float cos(float x) {
    return turnedSine(x, 1);
  }

  static float tan(float x) {
    FloatAngle angle = reduce(x);
    boolean even = (angle.quadrant & 1) == 0;
    FloatPair sine = sine(angle.rest);
    FloatPair cosine = cosine(angle.rest);
    float tangent = (even ? sine : cosine).over(even ? cosine : sine.scaled(-1)).rounded();
    return Math.abs(x) < 0x1p-13f ? x : tangent;
  }

  private static float turnedSine(float x, int rightAngles) {
    FloatAngle angle = reduce(x);
    int quadrant = angle.quadrant + rightAngles;
    float sine = sine(angle.rest).rounded();
    float cosine = cosine(angle.rest).rounded();
    float size = (quadrant & 1) == 0 ? sine : cosine;
    return (quadrant & 2) == 0 ? size : -size;
  }

  private static FloatPair sine(FloatPair angle) {
    float x = angle.high();
    float z = x * x;
    float p = fma(fma(-1.9506796e-4f, z, 0.008332102f), z, -0.16666654f);
    return new FloatPair(x, fma(z, fma(x, p, -0.5f * angle.low()), angle.low()));
  }

  private static FloatPair cosine(FloatPair angle) {
    float x = angle.high();
    float z = x * x;
    float p = fma(fma(2.4430665e-5f, z, -0.0013887301f), z, 0.041666646f);
    float high = fma(-0.5f * x, x, 1);
    return new FloatPair(high, fma(z * z, p, fma(-x, angle.low(), fma(-0.5f * x, x, 1 - high))));
  }

  /** The rest is NaN unless the angle is finite. */
  private static FloatAngle reduce(float x) {
    if (Math.abs(x) >= 0x1p15f && Float.isFinite(x)) {
      return reduceHuge(x);
    }
    // Three floats add up to π/2. Taking away the first is exact.
    float count = fma(x, 0.63661975f, ROUNDER);
    float n = count - ROUNDER;
    FloatPair rest = FloatPair.of(fma(n, -1.5707964f, x)).plus(FloatPair.product(n, 4.371139e-8f));
    return new FloatAngle(
        Floats.whole(count), new FloatPair(rest.high(), fma(n, 1.7151245e-15f, rest.low())));
  }

  /** Multiplies by just those 96 bits of 2/π that bear on the quadrant and the rest. */
  private static FloatAngle reduceHuge(float x) {
    long significand = (Float.floatToRawIntBits(x) & 0x7FFFFF) | 1 << 23;
    int start = Math.getExponent(x) - 25;
    long turns =
        significand * twoOverPi(start) + ((significand * (twoOverPi(start + 64) >>> 32)) >> 32);
    turns = x < 0 ? -turns : turns;
    long rest = Math.multiplyHigh(turns << 2, 0x6487ED5110B4611AL); // π/2, times 2^62.
    float high = (float) rest;
    var radians = new FloatPair(high, (float) (rest - (long) high));
    return new FloatAngle((int) ((turns + (1L << 61)) >> 62), radians.scaled(0x1p-62f));
  }

  /** The 64 bits that follow so many after the point. */
  private static long twoOverPi(int start) {
    return word(start >> 6) << start | word((start >> 6) + 1) >>> 1 >>> ~start;
  }

  private static long word(int index) {
    long early = index == 0 ? 0xA2F9836E4E441529L : 0xFC2757D1F534DDC0L;
    return index < 0
        ? 0
        : index < 2 ? early : index == 2 ? 0xDB6295993C439041L : 0xFE5163ABDEBBC561L;
  }
}
