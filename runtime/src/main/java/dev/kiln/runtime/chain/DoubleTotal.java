package dev.kiln.runtime.chain;

import dev.kiln.KernelCode;

/** The sum, least or greatest of some doubles. The error is what rounding has taken from a sum. */
@KernelCode
record DoubleTotal(double value, double error, long count) {
  static DoubleTotal of(double value) {
    return new DoubleTotal(value, 0, 1);
  }

  static DoubleTotal sumOfNone() {
    return new DoubleTotal(0, 0, 0);
  }

  /** Knuth's two-sum gives the exact error of the addition. */
  static DoubleTotal sum(DoubleTotal a, DoubleTotal b) {
    double sum = a.value + b.value;
    double part = sum - a.value;
    double error = (a.value - (sum - part)) + (b.value - part);
    return new DoubleTotal(sum, a.error + (b.error + error), a.count + b.count);
  }

  static DoubleTotal minOfNone() {
    return new DoubleTotal(Double.POSITIVE_INFINITY, 0, 0);
  }

  static DoubleTotal min(DoubleTotal a, DoubleTotal b) {
    return new DoubleTotal(Math.min(a.value, b.value), 0, a.count + b.count);
  }

  static DoubleTotal maxOfNone() {
    return new DoubleTotal(Double.NEGATIVE_INFINITY, 0, 0);
  }

  static DoubleTotal max(DoubleTotal a, DoubleTotal b) {
    return new DoubleTotal(Math.max(a.value, b.value), 0, a.count + b.count);
  }

  /** The error of an infinite sum is no number. */
  double corrected() {
    return Double.isFinite(error) ? value + error : value;
  }
}
