package dev.kiln.runtime.chain;

import dev.kiln.KernelCode;

/** The sum, least or greatest of some floats. The error is what rounding has taken from a sum. */
@KernelCode
record FloatTotal(float value, float error, boolean any) {
  static FloatTotal of(float value) {
    return new FloatTotal(value, 0, true);
  }

  static FloatTotal sumOfNone() {
    return new FloatTotal(0, 0, false);
  }

  /** Knuth's two-sum gives the exact error of the addition. */
  static FloatTotal sum(FloatTotal a, FloatTotal b) {
    float sum = a.value + b.value;
    float part = sum - a.value;
    float error = (a.value - (sum - part)) + (b.value - part);
    return new FloatTotal(sum, a.error + (b.error + error), a.any || b.any);
  }

  static FloatTotal minOfNone() {
    return new FloatTotal(Float.POSITIVE_INFINITY, 0, false);
  }

  static FloatTotal min(FloatTotal a, FloatTotal b) {
    return new FloatTotal(Math.min(a.value, b.value), 0, a.any || b.any);
  }

  static FloatTotal maxOfNone() {
    return new FloatTotal(Float.NEGATIVE_INFINITY, 0, false);
  }

  static FloatTotal max(FloatTotal a, FloatTotal b) {
    return new FloatTotal(Math.max(a.value, b.value), 0, a.any || b.any);
  }

  /** The error of an infinite sum is no number. */
  float corrected() {
    return Float.isFinite(error) ? value + error : value;
  }
}
