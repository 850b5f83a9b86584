package dev.kiln.kernels.histogram;

import dev.kiln.KernelCode;
import dev.kiln.kernels.base.Checks;

// Twins: double
/**
 * Bins of {@code float}.
 *
 * @param scale 1, or a power of two that keeps a very wide range from overflowing
 * @param width the scaled distance between the bounds
 */
record FloatBins(float low, float high, float scale, float width, int count) {
  @SuppressWarnings("cast") // In one twin the casts do nothing.
  static FloatBins of(double low, double high, int count) {
    float from = (float) low;
    float to = (float) high;
    Checks.require(
        Float.isFinite(from) && Float.isFinite(to) && from < to,
        "As float values the bounds are %s and %s, but they must be finite and rise",
        from,
        to);
    float scale = Float.isFinite((to - from) * count) ? 1 : 0x1p-34f;
    return new FloatBins(from, to, scale, to * scale - from * scale, count);
  }

  /** The bin of a value, or -1. A reciprocal would put exact edges, such as 49 of 49, too low. */
  @KernelCode
  int indexOf(float value) {
    int bin = (int) ((value * scale - low * scale) * count / width);
    return value >= low && value < high ? Math.min(bin, count - 1) : -1;
  }
}
