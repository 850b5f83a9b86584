package dev.kiln.kernels.fft;

/**
 * The lines along one dimension of an array, laid out as those of a {@link Pass}.
 *
 * @param length the values in a line
 * @param lines their number, a multiple of the stride
 * @param stride the distance between the values of a line
 */
record Axis(int length, int lines, int stride) {
  /** The complex values of all lines. */
  int values() {
    return length * lines;
  }

  /** The pass of some length that follows others whose lengths have the product {@code done}. */
  Pass pass(int done, int radix) {
    return new Pass(radix, values() / radix, length / radix * stride, done * stride, stride);
  }
}
