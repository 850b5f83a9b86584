package dev.kiln.math;

/** Neighbouring 16-bit floats, which a kernel moves as one OpenCL vector. */
record Short8(short s0, short s1, short s2, short s3, short s4, short s5, short s6, short s7) {
  static Short8 load(short[] array, int offset) {
    return new Short8(
        array[offset],
        array[offset + 1],
        array[offset + 2],
        array[offset + 3],
        array[offset + 4],
        array[offset + 5],
        array[offset + 6],
        array[offset + 7]);
  }

  void store(short[] array, int offset) {
    Lanes.checkEnd(array.length, offset, 8);
    array[offset] = s0;
    array[offset + 1] = s1;
    array[offset + 2] = s2;
    array[offset + 3] = s3;
    array[offset + 4] = s4;
    array[offset + 5] = s5;
    array[offset + 6] = s6;
    array[offset + 7] = s7;
  }
}
