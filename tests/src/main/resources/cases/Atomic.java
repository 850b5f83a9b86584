package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Atomics on every type and in both memories, used so that their order cannot show. */
class Atomic {
  @Kernel static void ints(@Index int i, int[] small, int[] a, int[] cells) {
    int s = small[i];
    Atomics.add(cells, s, a[i]);
    Atomics.min(cells, 20 + s, a[i]);
    Atomics.max(cells, 40 + s, a[i]);
    Atomics.and(cells, 60 + s, ~(1 << i % 19));
    Atomics.or(cells, 80 + s, 1 << i % 19);
    Atomics.xor(cells, 100 + s, a[i]);
  }

  @Kernel static void longs(@Index int i, int[] small, long[] a, long[] cells) {
    int s = small[i];
    Atomics.add(cells, s, a[i]);
    Atomics.min(cells, 20 + s, a[i]);
    Atomics.max(cells, 40 + s, a[i]);
    Atomics.and(cells, 60 + s, ~(1L << i % 41));
    Atomics.or(cells, 80 + s, 1L << i % 41);
    Atomics.xor(cells, 100 + s, a[i]);
  }

  @Kernel static void reals(@Index int i, int[] small, float[] f, double[] d, float[] blankFloats, double[] blankDoubles) {
    int s = small[i];
    Atomics.add(blankFloats, s, i * 0.5f);
    Atomics.add(blankDoubles, s, i * 0.25);
    Atomics.min(blankFloats, 20 + i / 3, f[i]);
    Atomics.max(blankFloats, 400 + i / 3, f[i]);
    Atomics.min(blankDoubles, 20 + i / 3, d[i]);
    Atomics.max(blankDoubles, 400 + i / 3, d[i]);
  }

  @Kernel static void oldValues(@Index int i, int[] a, long[] l, float[] f, double[] d, double[] many) {
    int o = 100 * i;
    many[o++] = a[i] + Atomics.add(a, i, 5) + a[i];
    many[o++] = Atomics.exchange(a, i, i) - Atomics.compareAndExchange(a, i, i - i % 2, -1);
    many[o++] = Atomics.max(l, i, 7) ^ Atomics.exchange(l, i, i) ^ Atomics.compareAndExchange(l, i, i & ~1, -1L);
    many[o++] = Atomics.compareAndExchange(f, i, 0f, 9f);
    many[o++] = Atomics.add(f, i, 1f);
    many[o++] = Atomics.exchange(f, i, f[i] * 2);
    many[o++] = Atomics.compareAndExchange(d, i, -0.0, 9.0);
    many[o++] = Atomics.min(d, i, 0.0);
    many[o++] = Atomics.exchange(d, i, -d[i]);
  }

  @Kernel static void tickets(@Index int i, int[] blank, int[] blankSeen, int[][] rows) {
    blankSeen[Atomics.add(blank, 0, 1)]++;
    int seen = 0, was;
    while ((was = Atomics.compareAndExchange(blank, 1, seen, seen + i)) != seen) seen = was;
    Atomics.add(rows[i % 3], i % 5, i);
  }

  @Case(group = 32)
  @Kernel static void local(WorkItem item, @Local(4) int[] ints, @Local(2) long[] longs, @Local(2) float[] floats, int[] small, long[] a, long[] many) {
    int i = item.globalId(0), l = item.localId(0), o = 100 * i;
    Atomics.add(ints, 0, (int) a[i]);
    Atomics.min(ints, 1, (int) a[i]);
    Atomics.or(ints, 2, 1 << small[i]);
    Atomics.xor(ints, 3, i * i);
    Atomics.add(longs, i & 1, a[i]);
    Atomics.add(floats, 0, small[i]);
    Atomics.max(floats, 1, a[i]);
    item.barrier();
    many[o++] = ints[l & 3];
    many[o++] = longs[l & 1];
    many[o++] = Float.floatToIntBits(floats[l & 1]);
  }

  @Case(group = 32, wideAtomics = true)
  @Kernel static void localWide(WorkItem item, @Local(4) long[] longs, @Local(2) double[] doubles, int[] small, long[] a, double[] many) {
    int i = item.globalId(0), l = item.localId(0), o = 100 * i;
    if (l < 4) longs[l] = 0;
    if (l < 2) doubles[l] = 0;
    item.barrier();
    Atomics.add(longs, 0, a[i]);
    Atomics.max(longs, 1, a[i]);
    Atomics.xor(longs, 2, a[i]);
    if (l == 5) Atomics.compareAndExchange(longs, 3, Atomics.exchange(longs, 3, 4L) + 4, a[i]);
    Atomics.add(doubles, 0, small[i]);
    Atomics.min(doubles, 1, a[i]);
    item.barrier();
    many[o++] = longs[l & 3];
    many[o++] = doubles[l & 1];
  }

  private static void count(int[] bins, int at) { Atomics.add(bins, at, 1); }

  @Case(group = 16)
  @Kernel static void eitherMemory(WorkItem item, @Local int[] bins, int[] small, int[] blank) {
    int i = item.globalId(0), l = item.localId(0);
    bins[l] = 0;
    item.barrier();
    count(i % 3 == 0 ? blank : bins, small[i]);
    item.barrier();
    Atomics.add(blank, l, bins[l]);
  }

  @Case(faults = true)
  @Kernel static void pastTheEnd(@Index int i, long[] cells) { Atomics.add(cells, i + 1, 1L); }
}
