package dev.kiln.kernels.fft;

/** Whether a pass reads and writes its lines as columns, with a stride, or as rows. */
record Access(boolean stridedIn, boolean stridedOut) {
  static Access of(Pass pass) {
    return new Access(pass.inStride() > 1, pass.outStride() > 1);
  }
}
