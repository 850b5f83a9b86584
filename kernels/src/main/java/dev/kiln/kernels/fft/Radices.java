package dev.kiln.kernels.fft;

import dev.kiln.KernelCode;

/** How lengths break into butterflies. */
final class Radices {
  /** The most values in a butterfly, and in the registers of a work-item. A power of two. */
  static final int LARGEST = 64;

  /** The largest odd factor of a butterfly, whose cost for each value grows with it. */
  static final int LARGEST_ODD = 31;

  private Radices() {}

  /** The butterfly to begin a smooth length with: 4, 2 or an odd prime; 1 for a length of 1. */
  @KernelCode
  static int first(int length) {
    if (length % 4 == 0) {
      return 4;
    }
    for (int prime = 2; prime <= LARGEST_ODD; prime++) {
      if (length % prime == 0) {
        return prime;
      }
    }
    return length;
  }

  /** Whether a GPU has a butterfly of this size. */
  static boolean isRadix(int size) {
    return size <= LARGEST && size / Integer.lowestOneBit(size) <= LARGEST_ODD;
  }

  /** Whether every prime factor of a positive length has a butterfly. */
  static boolean isSmooth(int length) {
    int first = first(length);
    return length == 1 || (first <= LARGEST_ODD && isSmooth(length / first));
  }
}
