package dev.kiln.kernels.fft;

import dev.kiln.KernelCode;

/**
 * One trip through memory, which transforms many lines of one length. Positions count complex
 * values. With a stride {@code s}, {@code s} neighbouring lines are the columns of one matrix, and
 * those matrices follow each other; a stride of 1 makes each line a row.
 *
 * @param length the values in a line
 * @param lines the number of lines, a multiple of both strides
 * @param inStride the distance between the values of a line as it is read
 * @param outStride the same as it is written
 * @param inner the stride of the whole axis. Earlier passes have made transforms of length {@code
 *     outStride / inner}, and this one joins them.
 */
record Pass(int length, int lines, int inStride, int outStride, int inner) {
  /** The position of the first value of a line. */
  @KernelCode
  static int start(int line, int length, int stride) {
    return line / stride * (stride * length) + line % stride;
  }

  /** Whether the values are multiplied by twiddles as they are read. */
  boolean twiddled() {
    return outStride > inner;
  }
}
