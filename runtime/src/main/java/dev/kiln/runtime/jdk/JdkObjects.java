package dev.kiln.runtime.jdk;

import org.jspecify.annotations.Nullable;

/** Stands for {@link java.util.Objects}. */
final class JdkObjects {
  private JdkObjects() {}

  /** A kernel cannot ask of a box whether they are one object, so the processor adds that test. */
  static boolean equals(@Nullable Object a, @Nullable Object b) {
    return a == null ? b == null : a.equals(b);
  }

  static int checkIndex(int index, int length) {
    if (index < 0 || index >= length) {
      throw new IndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    }
    return index;
  }

  static long checkIndex(long index, long length) {
    if (index < 0 || index >= length) {
      throw new IndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    }
    return index;
  }

  static int checkFromToIndex(int from, int to, int length) {
    if (from < 0 || from > to || to > length) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + to + ") out of bounds for length " + length);
    }
    return from;
  }

  static int checkFromIndexSize(int from, int size, int length) {
    if (from < 0 || size < 0 || length < 0 || size > length - from) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + from + " + " + size + ") out of bounds for length " + length);
    }
    return from;
  }
}
