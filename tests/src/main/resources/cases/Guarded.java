package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Checks and loads that a driver's optimiser is tempted to drop or to merge. */
class Guarded {
  @Case(faults = true)
  @Kernel static void byLength(@Index int i, int[] small, int[] out) {
    int at = small[i] - 1;
    if (at < small.length) out[i] = small[at];
  }

  @Case(faults = true)
  @Kernel static void byLengthWithExit(@Index int i, int[] small, int[] out) {
    int at = (small[i] - 3) % 5;
    if (!(small.length > at)) { out[i] = i; return; }
    out[i] = small[at];
  }

  @Case(faults = true)
  @Kernel static void byConstant(@Index int i, int[] small, int[] out) {
    int[] own = {i, 2, 3, 4, 5, 6, 7, 8};
    int at = small[i] - 1;
    if (at >= 8) { out[i] = i; return; }
    out[i] = own[at];
  }

  @Case(faults = true)
  @Kernel static void byConstantInclusive(@Index int i, int[] small, int[] out) {
    int[] own = {i, 2, 3, 4, 5, 6, 7};
    int at = small[i] - 1;
    if (at <= 6) out[i] = own[at];
  }

  @Case(faults = true)
  @Kernel static void byLengthKnownPositive(@Index int i, int[] small, int[] out) {
    int at = small[i] - 1;
    if (small.length < 1 || at >= small.length) { out[i] = i; return; }
    out[i] = small[at];
  }

  @Case(faults = true)
  @Kernel static void inALoop(@Index int i, int[] small, int[] out) {
    int sum = 0;
    for (int k = 0; k < i; k++) {
      int at = small[k] - 1;
      if (at < small.length) sum += small[at];
    }
    out[i] = sum;
  }

  @Case(faults = true)
  @Kernel static void absoluteOverflow(@Index int i, int[] small, int[] out) {
    out[i] = small[Math.abs(i == 5 ? small[i] << 31 | Integer.MIN_VALUE : small[i])];
  }

  @Case(faults = true)
  @Kernel static void absoluteOverflowInALoop(@Index int i, int[] small, int[] out) {
    int sum = 0;
    for (int k = 0; k < i; k++) sum += small[Math.abs(small[k] << 31)];
    out[i] = sum;
  }

  @Kernel static void absoluteOverflowCompared(@Index int i, int[] a, boolean[] out) { out[i] = Math.abs(a[i]) >= 0; }

  static int steps(int v) { int n = 0; while (v != 1) { v = (v & 1) == 0 ? v >> 1 : 3 * v + 1; n++; } return n; }

  @Case(faults = true)
  @Kernel static void endsAfterAFault(@Index int i, int[] small, int[] out) {
    int[] seeds = {0, 6, 0};
    int sum = 0;
    for (int k = 0; k < i; k++) sum += steps(seeds[1 + 9 * (small[k] & 1)]);
    out[i] = sum;
  }

  @Kernel static void loadsItsOwnStore(@Index int i, double[] a, double[] out) {
    out[i] = switch (i % (i | 1) % 4) { case 2 -> a[i]; default -> 2.0; };
    out[i] += switch (i % 4) { case 1: case 2: yield out[i]; default: if (i > 0) yield a[i]; case -3: yield a[i]; };
  }

  @Kernel static void indexBeforeItsGuard(@Index int x, @Index int y, int w, int h, int[] a, int[] out) {
    int p = y * w + x;
    if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
    out[p] = a[p - 1] + a[p + 1] + a[p - w] + a[p + w];
  }
}
