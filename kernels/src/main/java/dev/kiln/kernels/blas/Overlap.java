package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import java.math.BigInteger;
import java.util.OptionalInt;

/** Decides exactly whether two operands share an element. */
final class Overlap {
  private Overlap() {}

  static boolean exists(Operand a, Operand b) {
    OptionalInt distance = distance(a.array(), b.array());
    if (distance.isEmpty()) {
      return false;
    }
    // In b's indexes, the runs of a start at multiples of its leading dimension, less the distance.
    long shift = distance.getAsInt();
    long skipped = Math.max(0, Math.floorDiv(shift - a.width(), a.leading()) + 1);
    long end = Math.min(a.array().length() - shift, b.array().length());
    // After this many runs, they fall on b's pattern as earlier ones did.
    long period = b.leading() / gcd(a.leading(), b.leading());
    long start = skipped * a.leading() - shift;
    for (long run = 0; run <= period && start < end; run++, start += a.leading()) {
      long phase = start % b.leading();
      if (start < 0 || phase < b.width() || phase + a.width() > b.leading()) {
        return true;
      }
    }
    return false;
  }

  /** How far {@code b} starts after {@code a}, if the two overlap. */
  static OptionalInt distance(DeviceArray<?> a, DeviceArray<?> b) {
    return a.overlaps(b) ? OptionalInt.of(lead(a, b) - lead(b, a)) : OptionalInt.empty();
  }

  /** How many elements of {@code a} come before the first that it shares with {@code b}. */
  private static int lead(DeviceArray<?> a, DeviceArray<?> b) {
    int low = 0;
    int high = a.length() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (a.slice(0, middle + 1).overlaps(b)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static int gcd(int a, int b) {
    return BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).intValue();
  }
}
