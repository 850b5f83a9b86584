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

  @Case(size = {9, 5})
  @Kernel static void throughARecord(@Index int x, @Index int y, int w, int h, int[] in, int[] out) {
    var grid = new Grid(w, h);
    out[grid.at(x, y)] = in[grid.at(x, y - 1)];
  }
}
