package dev.kiln.kernels.histogram;

import dev.kiln.KernelCode;
import dev.kiln.kernels.base.Checks;

// Twins: double
/**
 * Bins of {@code float}.
 *
 * @param scale a power of two that brings the distance between the bounds near 1
 * @param width the scaled distance
 * @param inverse its reciprocal
 */
record FloatBins(float low, float high, float scale, float width, float inverse, int count) {
  @SuppressWarnings("cast") // In one twin the casts do nothing.
  static FloatBins of(double low, double high, int count) {
    float from = (float) low;
    float to = (float) high;
    Checks.require(
        Float.isFinite(from) && Float.isFinite(to) && from < to,
        "As float values the bounds are %s and %s, but they must be finite and rise",
        from,
        to);
    float scale = Math.scalb((float) 1L, -Math.getExponent(to / 2 - from / 2));
    float width = to * scale - from * scale;
    return new FloatBins(from, to, scale, width, 1 / width, count);
  }

  /** The bin of a value, or -1. */
  @KernelCode
  int indexOf(float value) {
    float dividend = (value * scale - low * scale) * count;
    // A division is slow, and the reciprocal alone would put exact edges, such as 49 of 49, too
    // low.
    float guess = dividend * inverse;
    int bin = (int) Math.fma(Math.fma(-guess, width, dividend), inverse, guess);
    return value >= low && value < high ? Math.min(bin, count - 1) : -1;
  }
}
