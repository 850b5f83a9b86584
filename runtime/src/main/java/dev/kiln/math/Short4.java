package dev.kiln.math;

/** Neighbouring 16-bit floats, which a kernel moves as one OpenCL vector. */
record Short4(short x, short y, short z, short w) {
  static Short4 load(short[] array, int offset) {
    return new Short4(array[offset], array[offset + 1], array[offset + 2], array[offset + 3]);
  }

  void store(short[] array, int offset) {
    Lanes.checkEnd(array.length, offset, 4);
    array[offset] = x;
    array[offset + 1] = y;
    array[offset + 2] = z;
    array[offset + 3] = w;
  }
}
