package dev.kiln.kernels.fft;

import dev.kiln.KernelCode;
import dev.kiln.kernels.math.Octant;
import dev.kiln.math.Float2;

// Twins: double
/** Complex arithmetic on pairs of a real and an imaginary part. */
@KernelCode
final class FloatComplex {
  private FloatComplex() {}

  static Float2 times(Float2 a, Float2 b) {
    return new Float2(
        Math.fma(a.x(), b.x(), -(a.y() * b.y())), Math.fma(a.x(), b.y(), a.y() * b.x()));
  }

  static Float2 conjugate(Float2 a) {
    return new Float2(a.x(), -a.y());
  }

  /** The product with {@code -i}. */
  static Float2 clockwise(Float2 a) {
    return new Float2(a.y(), -a.x());
  }

  /**
   * {@code exp(-2 pi i power / order)}, for a power from 0 to the order. The angle is reduced in
   * integers, so a high order costs no accuracy, and a driver folds a call with constants.
   */
  static Float2 root(int power, int order) {
    int halves = 2 * Math.min(power, order - power);
    int quarters = 2 * Math.min(halves, order - halves);
    float share = Math.min(quarters, order - quarters);
    float whole = order;
    float inverse = 1 / whole;
    // One correction makes the product as good as a division, which costs several times as much.
    float rough = share * inverse;
    Float2 point = Octant.point(Math.fma(Math.fma(-rough, whole, share), inverse, rough));
    boolean steep = quarters > order - quarters;
    float cos = steep ? point.y() : point.x();
    float sin = steep ? point.x() : point.y();
    return new Float2(halves > order - halves ? -cos : cos, power > order - power ? sin : -sin);
  }
}
