package cases;

import dev.kiln.tests.differential.Case;
import dev.kiln.*;

/** A kernel that would throw in Java throws the same from its launcher, and no other does. */
class Faults {
  @Case(faults = true)
  @Kernel static void gather(@Index int i, int[] at, float[] a, float[] out) { out[i] = a[at[i]]; }

  @Case(faults = true)
  @Kernel static void overflowedIndex(@Index int i, float[] a, float[] out) { out[i] = a[i * 0x40000000 + i]; }

  @Case(faults = true)
  @Kernel static void byZero(@Index int i, int[] small, int[] out) { out[i] = 100 / small[i]; }

  @Case(faults = true)
  @Kernel static void exact(@Index int i, int[] a, int[] b, int[] out) { out[i] = Math.addExact(a[i], b[i]); }

  @Case(faults = true)
  @Kernel static void thrown(@Index int i, int[] small) {
    if (small[i] == 3) throw new IllegalArgumentException("three");
  }

  @Case(faults = true)
  @Kernel static void runsOff(@Index int i, int[] small, int[] out) {
    int k = i;
    while (small[k] != 99) k++;
    out[i] = k;
  }

  @Kernel static void guarded(@Index int i, int[] small, int[] out) {
    if (i + 1 < small.length && small[i + 1] != 0) out[i] = 100 / small[i + 1];
  }

  @Kernel static void leavesInTime(@Index int i, int n, int[] small, int[] out) {
    for (int k = i; k < n + 50; k++) {
      out[i] += small[k];
      if (k == n - 1 || small[k] == 0) break;
    }
  }
}
