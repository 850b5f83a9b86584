package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Local memory and barriers, and faults among them. */
class Groups {
  record Best(float value, int at) {}

  private static int scan(WorkItem item, int[] shared, int v) {
    int l = item.localId(0);
    shared[l] = v;
    for (int step = 1; step < item.localSize(0); step <<= 1) {
      item.barrier();
      int before = l >= step ? shared[l - step] : 0;
      item.barrier();
      shared[l] += before;
    }
    return shared[l];
  }

  @Case(group = 12, size = 60)
  @Kernel static void inHelpers(WorkItem item, @Local int[] first, @Local int[] second, int[] a, int[] out) {
    int i = item.globalId(0);
    out[i] = a[i] + scan(item, first, a[i]) * scan(item, second, first.length) - i;
  }

  /** A compiler can merge the first store and barrier with those of the loop. */
  @Case(group = 16, size = 64)
  @Kernel static void neighbours(WorkItem item, @Local long[] sums, long[] a, long[] out) {
    int l = item.localId(0);
    sums[l] = a[item.globalId(0)];
    item.barrier();
    for (int step = 1; step < item.localSize(0); step *= 2) {
      if (l % (2 * step) == 0 && l + step < item.localSize(0)) sums[l] += sums[l + step];
      item.barrier();
    }
    if (l == 0) out[item.groupId(0)] = sums[0];
  }

  @Case(group = 16, size = 64)
  @Kernel static void barrierFirst(WorkItem item, @Local long[] sums, long[] a, long[] out) {
    int l = item.localId(0);
    sums[l] = a[item.globalId(0)];
    for (int step = 1; step < item.localSize(0); step *= 2) {
      item.barrier();
      if (l % (2 * step) == 0) sums[l] += sums[l + step];
    }
    item.barrier();
    if (l == 0) out[item.groupId(0)] = sums[0];
  }

  @Case(size = {12, 8}, group = {4, 4})
  @Kernel(group = {4, 4}) static void tiles(WorkItem item, @Local({4, 5}) float[][] tile, int w, int h, float[] in, float[] out) {
    int x = item.localId(0), y = item.localId(1);
    tile[y][x] = in[item.globalId(1) * w + item.globalId(0)];
    item.barrier();
    float[] row = tile[x];
    out[(item.groupId(0) * 4 + y) * h + item.groupId(1) * 4 + x] = row[y] + tile.length * row.length;
  }

  @Case(group = 8)
  @Kernel static void carried(WorkItem item, @Local(8) long[] ping, @Local(8) long[] pong, int k, long[] a, long[] out) {
    int i = item.globalId(0), l = item.localId(0);
    long[] from = ping, to = pong, history = new long[3];
    byte narrow = (byte) i;
    boolean odd = l % 2 == 1;
    from[l] = a[i];
    rounds: for (int round = 0; ; round++) {
      int inner = 0;
      do {
        item.barrier();
        if (round == k + item.groupId(0) % 3) break rounds;
        to[l] = from[(l + 1) % 8] * 3 + (odd ? narrow++ : history[round % 3]);
        history[inner] ^= to[l];
        long[] old = from;
        from = to;
        to = old;
        if (round % 2 == 0) continue rounds;
      } while (++inner < 2);
    }
    out[i] = from[7 - l] + history[1];
  }

  @Case(group = 8)
  @Kernel static void branches(WorkItem item, @Local(8) Best[] shared, float[] a, int[] out) {
    int i = item.globalId(0), l = item.localId(0), g = item.groupId(0);
    if (g == 2) return;
    Best mine = new Best(a[i], i);
    shared[l] = mine;
    switch (g % 3) {
      case 0: item.barrier(); mine = shared[l ^ 1];
      case 1: item.barrier(); mine = shared[mine.at() % 8 / 2]; break;
      default:
    }
    if (l == 3) return;
    out[i] = mine.at() + (int) mine.value();
  }

  @Case(group = 16)
  @Kernel static void throughGlobalMemory(WorkItem item, int[] a, int[] out) {
    int i = item.globalId(0);
    a[i] *= 3;
    item.barrier();
    out[i] = a[i ^ 15];
  }

  @Case(group = 16)
  @Kernel static void untilAllAgree(WorkItem item, @Local(1) int[] busy, int[] small, int[] out) {
    int i = item.globalId(0), left = small[i], rounds = 0;
    while (true) {
      if (item.localId(0) == 0) busy[0] = 0;
      item.barrier();
      if (left-- > 0) Atomics.or(busy, 0, 1);
      item.barrier();
      if (busy[0] == 0) break;
      rounds++;
      item.barrier();
    }
    out[i] = rounds;
  }

  @Case(group = 16, faults = true)
  @Kernel static void oneFaultsFirst(WorkItem item, @Local(16) int[] shared, int[] a, int[] out) {
    int i = item.globalId(0);
    out[i] = scan(item, shared, a[i == 37 ? -1 : i]);
  }

  @Case(group = 16, faults = true)
  @Kernel static void faultsInALoop(WorkItem item, @Local(16) int[] shared, int[] out) {
    int i = item.globalId(0), l = item.localId(0), v = 1;
    for (int round = 0; round < 4; round++) {
      shared[l] = v + 100 / (i * 4 + round - 150);
      item.barrier();
      v = shared[15 - l];
      item.barrier();
    }
    out[i] = v;
  }

  @Case(group = 16, faults = true)
  @Kernel static void onlyAFaultEndsIt(WorkItem item, int[] small, int[] out) {
    int k = item.groupId(0);
    while (small[k] != 99) { k += 7; item.barrier(); }
    out[item.globalId(0)] = k;
  }

  @Case(group = 16, faults = true)
  @Kernel static void waitsForTheFaultedItem(WorkItem item, @Local(1) int[] done, int[] a) {
    int l = item.localId(0);
    if (l == 0) done[0] = 0;
    item.barrier();
    while (done[0] == 0) {
      item.barrier();
      if (l == 5) done[0] = a[-l] | 1;
      item.barrier();
    }
  }

  @Case(group = 16, faults = true)
  @Kernel static void throwsBeforeABarrier(WorkItem item, @Local(16) int[] shared, int[] out) {
    int i = item.globalId(0);
    if (i == 70) throw new IllegalStateException("seventy");
    out[i] = 100 / scan(item, shared, 1);
  }

  @Case(group = 16, faults = true)
  @Kernel static void lastItemFaultsAtTheEnd(WorkItem item, @Local(16) int[] shared, int[] small, int[] out) {
    int i = item.globalId(0), v = i;
    for (int round = small[item.groupId(0)] & 3; round > 0; round--) v += scan(item, shared, small[i + round & 255]);
    out[i + 1] = v;
  }

  @Case(group = 16)
  @Kernel static void partWaysAtTheEnd(WorkItem item, @Local(16) int[] shared, int[] small, int[] out) {
    int i = item.globalId(0), g = item.groupId(0), v = scan(item, shared, i);
    item.barrier();
    if (g % 5 == 1) return;
    for (int round = 0; round < g % 3; round++) {
      v += scan(item, shared, v);
      item.barrier();
      if (g == 8) return;
    }
    if (small[i] > 7) return;
    out[i] = v;
  }

  @Case(group = 16, faults = true)
  @Kernel static void pastLocalMemory(WorkItem item, @Local int[] shared, int[] out) {
    shared[item.localId(0) + 1] = 1;
    item.barrier();
    out[item.globalId(0)] = shared[1];
  }

  @Case(group = 32)
  @Kernel static void partsAfterABarrierThatMayBeSkipped(WorkItem item, int k, @Local int[] s, int[] small, int[] a) {
    int l = item.localId(0), g = item.globalId(0), v = a[g];
    for (int j = 0; j < k; j++) {
      if (j == 2) continue;
      item.barrier();
      if (l > 4) v += j;
    }
    if (k > 0) {
      s[l] = v;
      item.barrier();
      if (l < 8) v += s[small[g]];
      if (l >= 20) return;
    }
    a[g] = v;
  }

  @Case(group = 32, faults = true)
  @Kernel static void faultsAfterABarrierThatMayBeSkipped(WorkItem item, int k, @Local int[] s, int[] a) {
    int l = item.localId(0), g = item.globalId(0), v = a[g];
    if (k > 0) {
      s[l] = v;
      item.barrier();
      v += s[l * l];
    }
    a[g] = v;
  }

  @Case(size = 40, group = 8)
  @Kernel(group = 8) static void partsBeforeABarrierThatMayBeSkipped(WorkItem item, int[] a) {
    int l = item.localId(0), g = item.globalId(0), q = item.groupId(0), v = g, turn = 0;
    do {
      switch (q) {
        case 0: case 2:
          switch (q) {
            case 0:
              if (l > 2) a[g] += v; else v ^= 5;
              item.barrier();
              if (l != 0) a[g] += v; else v ^= 5;
            case 2: case 3:
          }
        case 3:
      }
    } while (++turn < q);
    for (int z = 0; z < l; z++) v += z;
    if (l % 2 == 0) return;
    a[g] += v;
  }
}
