package dev.kiln.runtime.baseline;

import dev.kiln.runtime.layout.Run;
import java.util.Arrays;

/** Compares part of a Java array with what it held before, from index {@code o} of a copy on. */
@SuppressWarnings("ReferenceEquality") // An element that nobody wrote is the same object.
public final class Differences {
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

  /**
   * Stores the elements that differ in a later copy, from its index {@code n} on, unless they have
   * changed in the array too. It stores no other, because a thread may be writing that just now.
   */
  public static void merge(Run.Piece part, Object before, int o, Object after, int n) {
    int h = part.index();
    int count = part.length();
    if (part.array() instanceof float[] host
        && before instanceof float[] old
        && after instanceof float[] now) {
      for (int i = 0; i < count; i++) {
        if (bits(now[n + i]) != bits(old[o + i]) && bits(host[h + i]) == bits(old[o + i])) {
          host[h + i] = now[n + i];
        }
      }
    } else if (part.array() instanceof int[] host
        && before instanceof int[] old
        && after instanceof int[] now) {
      for (int i = 0; i < count; i++) {
        if (now[n + i] != old[o + i] && host[h + i] == old[o + i]) {
          host[h + i] = now[n + i];
        }
      }
    } else if (part.array() instanceof double[] host
        && before instanceof double[] old
        && after instanceof double[] now) {
      for (int i = 0; i < count; i++) {
        if (bits(now[n + i]) != bits(old[o + i]) && bits(host[h + i]) == bits(old[o + i])) {
          host[h + i] = now[n + i];
        }
      }
    } else if (part.array() instanceof long[] host
        && before instanceof long[] old
        && after instanceof long[] now) {
      for (int i = 0; i < count; i++) {
        if (now[n + i] != old[o + i] && host[h + i] == old[o + i]) {
          host[h + i] = now[n + i];
        }
      }
    } else if (part.array() instanceof short[] host
        && before instanceof short[] old
        && after instanceof short[] now) {
      for (int i = 0; i < count; i++) {
        if (now[n + i] != old[o + i] && host[h + i] == old[o + i]) {
          host[h + i] = now[n + i];
        }
      }
    } else if (part.array() instanceof char[] host
        && before instanceof char[] old
        && after instanceof char[] now) {
      for (int i = 0; i < count; i++) {
        if (now[n + i] != old[o + i] && host[h + i] == old[o + i]) {
          host[h + i] = now[n + i];
        }
      }
    } else if (part.array() instanceof byte[] host
        && before instanceof byte[] old
        && after instanceof byte[] now) {
      for (int i = 0; i < count; i++) {
        if (now[n + i] != old[o + i] && host[h + i] == old[o + i]) {
          host[h + i] = now[n + i];
        }
      }
    } else if (part.array() instanceof boolean[] host
        && before instanceof boolean[] old
        && after instanceof boolean[] now) {
      for (int i = 0; i < count; i++) {
        if (now[n + i] != old[o + i] && host[h + i] == old[o + i]) {
          host[h + i] = now[n + i];
        }
      }
    } else if (part.array() instanceof Object[] host
        && before instanceof Object[] old
        && after instanceof Object[] now) {
      for (int i = 0; i < count; i++) {
        if (now[n + i] != old[o + i] && host[h + i] == old[o + i]) {
          host[h + i] = now[n + i];
        }
      }
    }
  }

  private static int bits(float value) {
    return Float.floatToRawIntBits(value);
  }

  private static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }
}
