package dev.kiln.runtime.math;

import dev.kiln.KernelCode;

/** Takes floats apart, and scales them. */
@KernelCode
final class Floats {
  /** Adding this rounds a float below 2^22 to a whole number, and leaves that in the last bits. */
  static final float ROUNDER = 0x1.8p23f;

  private Floats() {}

  /** The whole number that was added to {@link #ROUNDER}. */
  static int whole(float sum) {
    return Float.floatToRawIntBits(sum) - 0x4B400000;
  }

  /** For the exponents of normal numbers. */
  static float twoTo(int n) {
    return Float.intBitsToFloat((n + 127) << 23);
  }

  /** Scales a number near 1 by up to twice the greatest exponent. Only the last step can round. */
  static float scale(float x, int n) {
    return x * twoTo(n >> 1) * twoTo(n - (n >> 1));
  }

  /** The bits of a positive number, as if exponents went on below the least. */
  static int normalBits(float x) {
    return x < Float.MIN_NORMAL
        ? Float.floatToRawIntBits(x * 0x1p24f) - (24 << 23)
        : Float.floatToRawIntBits(x);
  }

  static float scalb(float x, int n) {
    int bits = normalBits(Math.abs(x));
    int exponent = (bits >> 23) - 127 + Math.max(-400, Math.min(n, 400));
    float significand = Math.copySign(Float.intBitsToFloat((bits & 0x7FFFFF) | 0x3F800000), x);
    return x == 0 || !Float.isFinite(x)
        ? x
        : scale(significand, Math.max(-160, Math.min(exponent, 160)));
  }
}
