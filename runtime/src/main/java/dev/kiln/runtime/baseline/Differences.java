package dev.kiln.runtime.baseline;

import dev.kiln.runtime.layout.Run;
import java.util.Arrays;

/** Compares part of a Java array with what it held before, from index {@code o} of a copy on. */
@SuppressWarnings("ReferenceEquality") // An element that nobody wrote is the same object.
final class Differences {
  private Differences() {}

  /** The offset of the first element that has changed, or -1. */
  static int first(Run.Piece part, Object before, int o) {
    int h = part.index();
    int count = part.length();
    if (part.array() instanceof float[] host) {
      return Arrays.mismatch(host, h, h + count, (float[]) before, o, o + count);
    } else if (part.array() instanceof int[] host) {
      return Arrays.mismatch(host, h, h + count, (int[]) before, o, o + count);
    } else if (part.array() instanceof double[] host) {
      return Arrays.mismatch(host, h, h + count, (double[]) before, o, o + count);
    } else if (part.array() instanceof long[] host) {
      return Arrays.mismatch(host, h, h + count, (long[]) before, o, o + count);
    } else if (part.array() instanceof short[] host) {
      return Arrays.mismatch(host, h, h + count, (short[]) before, o, o + count);
    } else if (part.array() instanceof char[] host) {
      return Arrays.mismatch(host, h, h + count, (char[]) before, o, o + count);
    } else if (part.array() instanceof byte[] host) {
      return Arrays.mismatch(host, h, h + count, (byte[]) before, o, o + count);
    } else if (part.array() instanceof boolean[] host) {
      return Arrays.mismatch(host, h, h + count, (boolean[]) before, o, o + count);
    }
    return Arrays.mismatch(
        (Object[]) part.array(),
        h,
        h + count,
        (Object[]) before,
        o,
        o + count,
        (a, b) -> a == b ? 0 : 1);
  }
}
