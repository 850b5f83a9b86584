package cases;

import dev.kiln.*;
import dev.kiln.math.*;
import dev.kiln.tests.differential.Case;

/** What merging work-items must keep. MergedTest runs these with merges forced. */
class Merging {
  @Case(size = {24, 19})
  @Kernel static void product(@Index int x, @Index int y, int w, int h, float[] unit, float[] wide, float[] out) {
    if (x >= w - 1 || y >= h - 2) return;
    float sum = 0;
    for (int t = 0; t < w + 41; t++) sum += unit[y * 4 + t] * (wide[t * w + x] > 0 ? 0.3f : 1.7f);
    out[y * w + x] += sum;
  }

  @Case(size = {37, 9}, origin = {3, 1})
  @Kernel static void window(@Index int x, @Index int y, int w, int h, int[] wide, int[] wideOut) {
    int sum = 0;
    for (int row = y - 1; row <= y + 1; row++) {
      for (int col = x - 2; col < x + 3; col += 2) {
        int at = col;
        if (at >= w) at -= w;
        if (row < 2 || row >= h || at < 4) continue;
        sum = 31 * sum + wide[row * w + at];
      }
    }
    wideOut[y * w + x] = sum;
  }

  /** Loads that are made early must stay inside their array, and divisions must wait. */
  @Case(size = {12, 5, 6})
  @Kernel static void edges(@Index int x, @Index int y, @Index int z, int w, int h, int d, int[] a, int[] small, int[] out) {
    int i = (z * h + y) * w + x;
    if (z == 0 || z == d - 1) {
      out[i] = small[i] == 0 ? a[i] : a[i / small[i]];
    } else if (x % 5 != 0) {
      out[i] = a[i - w * h] - a[i + w * h] + a[i - 1];
    }
  }

  @Case(size = {20, 13})
  @Kernel static void turned(@Index int x, @Index int y, int w, int h, byte[] a, boolean[] flags, byte[] out, boolean[] flipped, long[] longs) {
    out[x * h + y] = a[y * w + x];
    flipped[y * w + x] = !flags[y * w + x];
    longs[y * w + x] ^= a[x];
  }

  /** A load after a store of the same item sees it, though stores move down and loads up. */
  @Case(size = 67)
  @Kernel static void rereads(@Index int i, int[] small, int[] wide, int[] out) {
    int own = 16 * i;
    if (small[i] > 7) {
      wide[own + small[i]] = i;
      out[i] = wide[own + 8];
      wide[own + 9] += 2;
    } else {
      wide[own + 9] = wide[own + 8];
    }
    for (int t = 0; t < 4; t++) wide[own + 8 + t] += wide[own + 7 + t];
    out[i] += wide[own + small[i]];
  }

  @Case(size = {14, 11})
  @Kernel static void exits(@Index int x, @Index int y, int w, int h, int[] small, int[] wide, int[] out) {
    int i = y * w + x;
    int t = 0;
    search:
    for (; t < w * h; t++) {
      if (small[t] == y) break;
      for (int u = 0; u < 3; u++) {
        if (wide[t + u] % 37 == x) break search;
        if (wide[t + u] % 41 == x + y) return;
      }
      out[i] += t;
    }
    out[i] ^= t << 16;
  }

  @Case(size = 70)
  @Kernel static void ragged(@Index int i, int n, int[] small, int[] perm, long[] a, long[] out) {
    long sum = 0;
    int t = small[i];
    for (; t <= i; t += 3) sum = sum * 3 + a[perm[t]];
    for (int u = i; u < n; u += small[i] + 1) sum -= a[u];
    out[i] = sum + t;
  }

  /** Each lane makes its update once, even where all make the same. */
  @Case(size = {33, 10})
  @Kernel static void collisions(@Index int x, @Index int y, int w, int[] small, int[] perm, int[] counts, long[] rows, int[] out) {
    counts[small[x]]++;
    rows[y] += 3;
    if (small[y] > 3) Atomics.add(counts, 20, 1);
    out[y * w + x] = perm[perm[y * w + x]];
  }

  @Case(size = 45)
  @Kernel static void privates(@Index int i, int[] small, float[] wideUnit, float[] wideOut) {
    float[] own = new float[8];
    for (int t = 0; t < 6; t++) own[small[(i + t) % 45] & 7] += wideUnit[i + t];
    Float4.load(own, 3).add(Float4.load(wideUnit, 4 * i)).store(wideOut, 4 * i);
  }

  @Case(size = {9, 7})
  @Kernel static void rows(@Index int x, @Index int y, int w, int k, int[][] jagged, int[][] full, int[] out) {
    int[] row = jagged[y * w + x];
    int sum = row.length > 2 ? row[2] : -1;
    for (int t = 0; t < k; t++) sum += full[y][t] * full[x][t];
    out[y * w + x] = sum;
  }

  @Case(size = 70, faults = true)
  @Kernel static void faultInALoop(@Index int i, int n, int[] small, int[] a, int[] out) {
    int sum = 0;
    for (int t = 0; t < n; t++) sum += a[small[t] + (i == 42 && t == 33 ? n : 0)];
    out[i] = sum;
  }

  @Case(size = 70, faults = true)
  @Kernel static void faultAfterAStore(@Index int i, int[] small, int[] a, int[] out) {
    out[i]++;
    out[i] += a[i] / (i - 21 + small[i] / 16);
  }

  @Case(size = {16, 24}, origin = {8, 4}, group = {8, 4})
  @Kernel static void tiles(@Index int x, @Index int y, WorkItem item, int k, @Local(32) int[] tile, int[] wide, int[] wideOut) {
    if (item.groupId(1) == 2) return;
    int u = item.localId(0);
    int v = item.localId(1);
    int sum = tile[31 - u] + item.globalSize(0) * item.groupCount(1);
    for (int t = 0; t < k + 30; t++) {
      item.barrier();
      tile[v * item.localSize(0) + u] = wide[y * 24 + x + t];
      item.barrier();
      for (int j = 0; j < 4; j++) sum = 3 * sum + tile[v * 8 + j] * tile[j * 8 + u];
    }
    if (u == v) return;
    wideOut[y * 24 + x] = sum;
  }

  /** The group votes on the checks before its barriers, and shares global memory across them. */
  @Case(size = 64, group = 16)
  @Kernel static void strides(@Index int i, WorkItem item, @Local(16) int[] bins, int[] wide, int[] small, int[] shared, int[] out) {
    for (int t = i; t < wide.length; t += item.globalSize(0)) Atomics.add(bins, small[t % 64], wide[t]);
    shared[i] = 3 * i;
    item.barrier();
    out[i] = bins[item.localId(0)] + shared[i ^ 5];
  }

  /** A loop that waits for an atomic is left unmerged. */
  @Case(size = 40)
  @Kernel static void retries(@Index int i, int[] small, int[] blank) {
    int seen;
    do {
      seen = Atomics.add(blank, 0, 0);
    } while (Atomics.compareAndExchange(blank, 0, seen, seen + small[i]) != seen);
  }

  @Kernel static void escapes(@Index int i, int[] small, int[] a, int[] out) {
    int value = a[i] & 0xffff, most = small[i] * 3, n = i % 3;
    while (n < most && value != 1 && value < 50_000) {
      value = value % 2 == 0 ? value / 2 : 3 * value + 1;
      n++;
    }
    out[i] = n * 100_000 + value;
  }
}
