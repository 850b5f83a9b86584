package dev.kiln.kernels.fft;

/**
 * What makes a forward transform an inverse one.
 *
 * @param sign the factor of the imaginary parts on the way in and on the way out
 * @param scale the factor of the results
 */
record Scaling(int sign, double scale) {
  static final Scaling FORWARD = new Scaling(1, 1);

  static Scaling inverse(int length) {
    return new Scaling(-1, 1.0 / length);
  }

  /** The same for a step that is not the last of its transform. */
  Scaling unscaled() {
    return new Scaling(sign, 1);
  }
}
