package dev.kiln.runtime.chain;

import dev.kiln.KernelCode;

/** The sum, least or greatest of some ints or longs, and how many they are. */
@KernelCode
record LongTotal(long value, long count) {
  static LongTotal of(long value) {
    return new LongTotal(value, 1);
  }

  static LongTotal sumOfNone() {
    return new LongTotal(0, 0);
  }

  static LongTotal sum(LongTotal a, LongTotal b) {
    return new LongTotal(a.value + b.value, a.count + b.count);
  }

  static LongTotal minOfNone() {
    return new LongTotal(Long.MAX_VALUE, 0);
  }

  static LongTotal min(LongTotal a, LongTotal b) {
    return new LongTotal(Math.min(a.value, b.value), a.count + b.count);
  }

  static LongTotal maxOfNone() {
    return new LongTotal(Long.MIN_VALUE, 0);
  }

  static LongTotal max(LongTotal a, LongTotal b) {
    return new LongTotal(Math.max(a.value, b.value), a.count + b.count);
  }
}
