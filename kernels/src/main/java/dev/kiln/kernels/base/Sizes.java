package dev.kiln.kernels.base;

import dev.kiln.KernelCode;
import dev.kiln.Range;

/** Arithmetic on the sizes of launches. */
public final class Sizes {
  private Sizes() {}

  /** {@code count / size}, rounded up, without overflow. */
  public static int divideUp(int count, int size) {
    return (int) (((long) count + size - 1) / size);
  }

  /** The least power of two that is no less than a count of up to 2^30. */
  public static int powerOfTwo(int count) {
    return count <= 1 ? 1 : Integer.highestOneBit(count - 1) << 1;
  }

  /** {@code min(from + size, length)}, without overflow, and in a form whose bound Kiln can see. */
  @KernelCode
  public static int end(int from, int size, int length) {
    return Math.min(from + Math.min(size, length - from), length);
  }

  /** A range of some groups of one size. */
  public static Range groups(int count, int size) {
    return Range.of(Math.multiplyExact(count, size)).withGroup(size);
  }

  /** A range of items that each do much work, so that a CPU gives each its own turn on a core. */
  public static Range chunks(int count) {
    return groups(count, 1);
  }
}
