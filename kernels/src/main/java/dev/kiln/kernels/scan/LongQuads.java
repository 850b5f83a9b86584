package dev.kiln.kernels.scan;

import dev.kiln.KernelCode;

/** {@link FloatQuads} for longs, which have no vector. */
@KernelCode
final class LongQuads {
  private LongQuads() {}

  static void load(long[] array, int at, long[] own, int to) {
    for (int i = 0; i < 4; i++) {
      own[to + i] = at + i < array.length ? array[at + i] : 0;
    }
  }

  static void store(long[] array, int at, long[] own, int from) {
    for (int i = 0; i < 4; i++) {
      if (at + i < array.length) {
        array[at + i] = own[from + i];
      }
    }
  }
}
