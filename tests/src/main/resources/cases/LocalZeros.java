package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Local memory starts as zeros in each group. Each kernel leaves it dirty for the next group. */
class LocalZeros {
  @Case(group = 32)
  @Kernel static void everyType(WorkItem item, @Local(35) byte[] b, @Local(33) short[] s, @Local(32) char[] c, @Local(32) boolean[] z, @Local(33) long[] j, @Local({4, 9}) float[][] f, @Local double[] d, double[] blank) {
    int l = item.localId(0);
    blank[item.globalId(0)] = b[l + 3] + s[l + 1] + c[l] + (z[l] ? 1 : 0) + j[l + 1] + f[l % 4][l / 4 + 1] + d[l];
    item.barrier();
    b[l + 3] = 1; s[l + 1] = 2; c[l] = 3; z[l] = true; j[l + 1] = 4; f[l % 4][l / 4 + 1] = 5; d[l] = 6;
  }

  @Case(size = {12, 20}, group = {3, 5})
  @Kernel static void withoutBarriers(WorkItem item, @Local int[] own, int[] blank) {
    int l = item.localId(1) * 3 + item.localId(0);
    if (l == 4) return;
    blank[item.globalId(1) * 12 + item.globalId(0)] = own[l];
    own[l] = l + 1;
  }

  @Case(group = 32)
  @Kernel(group = 32) static void writtenByData(WorkItem item, @Local(32) int[] tile, int[] small, int[] blank) {
    int l = item.localId(0), i = item.globalId(0);
    if (small[i] > 7) tile[l] = i;
    item.barrier();
    blank[i] = tile[31 - l];
  }

  @Case(group = 32)
  @Kernel(group = 32) static void writtenUntilABreak(WorkItem item, @Local(128) int[] tile, int[] small, int[] blank) {
    int l = item.localId(0), i = item.globalId(0);
    for (int at = l; at < 128; at += 32) {
      tile[at] = i + 1;
      if (small[i] * 8 < at) break;
    }
    item.barrier();
    blank[i] = tile[small[i] * 8];
  }

  @Case(group = 32)
  @Kernel(group = 32) static void writtenTooLate(WorkItem item, @Local(32) int[] tile, int k, int[] blank) {
    int l = item.localId(0), i = item.globalId(0);
    for (int round = 0; round < k; round++) {
      if (round != 1) blank[i] += tile[l ^ 1];
      item.barrier();
      tile[l] = i + round;
      item.barrier();
    }
  }

  @Case(group = 32)
  @Kernel(group = 32) static void oneIsLeft(WorkItem item, @Local(33) int[] tile, int[] blank) {
    int l = item.localId(0), i = item.globalId(0);
    tile[l] = i;
    item.barrier();
    blank[i] = tile[l + 1];
    item.barrier();
    tile[l + 1] = 9;
  }

  @Case(group = 32)
  @Kernel static void behindABarrier(WorkItem item, @Local int[] tile, int k, int[] blank) {
    int l = item.localId(0), i = item.globalId(0);
    if (k > 2) {
      item.barrier();
      blank[i] = tile[31 - l];
      item.barrier();
      tile[l] = i;
    }
  }
}
