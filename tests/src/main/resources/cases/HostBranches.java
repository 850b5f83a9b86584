package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Branches, shifts and records whose values the host knows at launch. */
class HostBranches {
  record Grid(int width, int height) {
    int at(int x, int y) { return Math.floorMod(y, height) * width + x; }
  }

  @Kernel static void notTaken(@Index int i, int w, int[] a, int[] out) {
    boolean far = w < 0 || w % 2 > 1;
    out[i] = far ? a[i + 1_000_000] : a[i];
  }

  @Case(faults = true)
  @Kernel static void taken(@Index int i, int w, int[] a, int[] out) {
    if (w - 1 < w) out[i] = a[i + 1_000_000];
  }

  @Case(faults = true)
  @Kernel static void takenOnlyByOverflow(@Index int i, int w, int[] a, int[] out) {
    if (w + Integer.MAX_VALUE < 0) out[i] = a[i + 1_000_000];
  }

  @Case(faults = true)
  @Kernel static void afterAnExit(@Index int i, int w, int[] a, int[] out) {
    if (w == 0) return;
    out[i] = a[w > 0 ? -i - 1 : i];
  }

  @Case(faults = true)
  @Kernel static void throwsForAll(@Index int i, int w, int[] out) {
    if (w > 0) throw new IllegalStateException("positive");
    out[i] = w;
  }

  @Kernel static void shifts(@Index int i, int w, int[] a, int[] out) {
    int places = w % 3 + 32;
    out[i] = a[(i >> places) << places] + a[i >>> places];
  }

  @Case(faults = true)
  @Kernel static void takenInTheLastIteration(@Index int i, int k, int[] a, int[] out) {
    for (; k > 0; k--) {
      boolean last = k == 1;
      if (last) out[i] = a[i + 1_000_000];
    }
  }

  private static boolean firstThree(int k, int i) {
    for (int j = 0; j < 3; j++) if (j == i) return k > 0;
    return k < 0;
  }

  @Case(faults = true)
  @Kernel static void oneOfTwoKnownFlags(@Index int i, int k, int[] a, int[] out) {
    if (firstThree(k, i)) out[i] = a[i + 1_000_000];
  }

  @Case(faults = true)
  @Kernel static void takenBySignedArithmetic(@Index int i, int k, int[] a, int[] out) {
    if ((k - 10) % 3 == -2 && -k >> 1 == -3 && 1 << (k + 26) < 0) out[i] = a[i + 1_000_000];
  }

  @Case(faults = true)
  @Kernel static void theTestOfALoopThatNeverRuns(@Index int i, int[] a, int[] out) {
    for (int j = 3; a[i + 1] > 0 && j < 2; j++) out[i]++;
  }

  @Case(faults = true)
  @Kernel static void anUnusedComponent(@Index int i, int[] a, int[] out) {
    out[i] = new Grid(i, a[i + 1]).width();
  }

  @Case(size = {9, 5})
  @Kernel static void throughARecord(@Index int x, @Index int y, int w, int h, int[] in, int[] out) {
    var grid = new Grid(w, h);
    out[grid.at(x, y)] = in[grid.at(x, y - 1)];
  }
}
