package cases;

import dev.kiln.*;
import dev.kiln.math.*;
import dev.kiln.tests.differential.Case;

/** Plain updates that collide give the loop's result. Floats take values whose sums are exact. */
class Updates {
  @Case(size = 70_001)
  @Kernel static void totals(@Index int i, int[] a, int[] small, long[] sum, int[] difference, int[] product, int[] bits, float[] blankFloats, double[] blankDoubles) {
    sum[0] += a[i];
    difference[1] -= a[i];
    product[2] *= a[i] | 1;
    bits[3] ^= a[i];
    blankFloats[0] += small[i];
    blankDoubles[0] = 0.5 * small[i] + blankDoubles[0];
  }

  @Case(size = 10_007)
  @Kernel static void buckets(@Index int i, int[] small, int[] a, int[] counts, long[] flags, long[] products, float[] blankFloats, double[] blankDoubles) {
    counts[small[i]]++;
    flags[small[i] + i % 1000] |= 1L << i;
    products[small[i]] *= a[i] | 1;
    blankFloats[small[i]] -= 0.25; // Through a double.
    blankDoubles[small[i]] = Math.fma(2.0, small[i], blankDoubles[small[i]]);
  }

  @Case(size = 4099)
  @Kernel static void narrow(@Index int i, int[] small, int[] a, byte[] bytes, short[] shorts, char[] chars, boolean[] flips, boolean[] blank, byte[] least) {
    bytes[small[i]] += a[i];
    shorts[i / 7] *= a[i] | 1;
    chars[3]--;
    flips[small[i]] = !flips[small[i]];
    boolean hit = a[i] % 1000 == small[i];
    blank[small[i]] = blank[small[i]] || hit;
    least[i % 3] = (byte) Math.min(least[i % 3], (byte) a[i]);
  }

  @Case(size = 4099)
  @Kernel static void extremes(@Index int i, int[] small, int[] a, long[] l, float[] unit, int[] best, long[] worst, int[] chosen, float[] blankFloats, double[] blankDoubles) {
    best[0] = Math.max(best[0], a[i]);
    if (l[i] < worst[small[i]]) worst[small[i]] = l[i];
    chosen[5] = chosen[5] >= a[i] ? chosen[5] : a[i];
    float v = unit[i];
    if (v > blankFloats[0]) blankFloats[0] = v;
    blankDoubles[small[i]] = Math.min(-v, blankDoubles[small[i]]);
  }

  @Case(size = {301, 203})
  @Kernel static void columns(@Index int x, @Index int y, int w, int[] a, int[] sums, long[] across, int[][] rows, long[] all) {
    sums[x] += a[y * w + x];
    across[y] += x;
    rows[y][x % 5] += x;
    all[0] += x * y;
  }

  @Case(size = {70, 50, 40}, origin = {3, 2, 1})
  @Kernel static void offsetBox(@Index int x, @Index int y, @Index int z, long[] all) {
    if (x == y) return;
    all[7] += x + 1000L * y + 1_000_000L * z;
  }

  static void bump(long[] cells, int at, long by) { cells[at] += by; }
  static double plus(double a, double b) { return a + b; }
  static int noted(int[] notes, int i) { notes[i] = i; return i; }

  @Case(size = 4099)
  @Kernel static void spelled(@Index int i, int[] small, long[] helped, double[] blank, int[] named, int[] disturbed, long[] chained) {
    bump(helped, small[i], i);
    blank[small[i]] = plus(blank[small[i]], i);
    int old = named[i / 2];
    int more = old + small[i];
    named[i / 2] = more;
    chained[small[i]] = 3 + chained[small[i]] - i + small[i];
    chained[0] += noted(disturbed, i);
  }

  @Case(size = 4099)
  @Kernel static void inAVariable(@Index int i, int[] small, long[] counts) {
    long count = counts[small[i]];
    count++;
    count += i;
    counts[small[i]] = count;
  }

  @Case(size = 4099)
  @Kernel static void gathered(@Index int i, int[] small, int[] a, long[] sums, short[] most, float[] blank, int[] total) {
    int k = small[i];
    long sum = sums[k];
    for (int j = 0; j < k; j++) { if (j != 2) sum += j * i; }
    sums[k] = sum;
    short best = most[k];
    if (i % 3 == 0) best = (short) Math.max(best, (short) a[i]);
    short low = (short) i;
    if (low > best) best = low;
    most[k] = best;
    float f = blank[k];
    for (int j = 0; j < 3; j++) f -= j;
    blank[k] = f;
    int t = total[0];
    if (k > 3) t ^= a[i];
    total[0] = t;
  }

  @Case(size = 4099)
  @Kernel static void readFirst(@Index int i, int[] small, long[] pairs) {
    int k = 2 * small[i];
    long x = pairs[k], y = pairs[k + 1];
    pairs[k] = x + 1;
    pairs[k + 1] = y - i;
  }

  @Case(size = 4099)
  @Kernel static void underTests(@Index int i, int[] small, int[] a, long[] either, long[] some, int[] first, int[] second, boolean[] all, float[] unit, float[] blank) {
    int k = small[i], v = a[i];
    either[k] = i % 3 == 0 ? either[k] + 1 : either[k] - 2;
    some[0] = k > 7 ? some[0] + a[i] : some[0];
    if (i % 3 == 0 && v > first[k]) first[k] = v;
    if (v < second[0] && i % 3 == 0) second[0] = v;
    all[0] = all[0] && a[i] != 77;
    all[1] = all[1] != v > 0;
    float u = unit[i];
    if (u <= blank[k]) return;
    blank[k] = u;
  }

  @Case(size = 4099)
  @Kernel static void anyFunction(@Index int i, int[] small, int[] blankSums, int[] blankCapped, int[] blankExact, byte[] unsigned, long[] signs) {
    int k = small[i];
    int root = 0;
    while (root * root < k) root++;
    blankSums[root] = (blankSums[root] * 31 + root + 7) % 1_000_003;
    if (blankCapped[small[i]] < 3000) blankCapped[small[i]]++;
    blankExact[k] = Math.addExact(blankExact[k], k);
    unsigned[k] = (byte) ((unsigned[k] & 0xff) + 1);
    signs[k] = -signs[k];
  }

  @Case(size = 4099)
  @Kernel static void usualNumbers(@Index int i, int[] small, int[] blankSums, long[] blankCapped, float[] blankLeft, byte[] blankRanks) {
    int k = small[i];
    blankSums[k] = (blankSums[k] + i) % 1_000_003;
    blankCapped[k] = Math.min(500_000, i + blankCapped[k]);
    blankLeft[k] = Math.max(blankLeft[k] - k, -2000f);
    blankRanks[k] = (byte) Math.max(blankRanks[k], i % 100);
  }

  @Case(size = 4099)
  @Kernel static void chosenArray(@Index int i, int[] small, int[] odd, int[] even) {
    int[] counts = i % 2 == 0 ? even : odd;
    counts[small[i]] += i;
  }

  @Case(size = 4099)
  @Kernel static void neighbours(@Index int i, int k, int[] wide, long[] wider) {
    for (int j = 0; j < k; j++) wide[i * 4 + j] += i;
    wider[i] += 1;
    wider[i + 1] += 2;
  }

  @Case(size = 4099)
  @Kernel static void pitchTooShort(@Index int i, int k, int[] wide) {
    for (int j = 0; j <= k; j++) wide[i * k + j] += i;
  }

  @Case(size = 4099)
  @Kernel static void oneArrayTwice(@Index int i, int[] wide, int[] alias) {
    wide[i] += 1;
    alias[i + 1] += i;
  }

  @Case(size = 4099)
  @Kernel static void ownBitsStay(@Index int i, int[] perm, float[] f, float[] g, double[] d, float[] h) {
    f[perm[i]] += d[i];
    g[perm[i]] = g[perm[i]] + h[i] - 0.1f;
    d[i] /= 3;
  }

  @Case(size = 4099)
  @Kernel @Reduce(Reduce.Op.SUM) static long whileReducing(@Index int i, int[] small, int[] counts) {
    counts[small[i]]++;
    return i;
  }

  @Case(size = 6400, group = 64)
  @Kernel(group = 64) static void inGroups(WorkItem item, @Local(16) int[] bins, @Local(3) short[] shorts, @Local(1) float[] sum, int[] small, long[] counts, float[] blank) {
    int l = item.localId(0), s = small[item.globalId(0)];
    bins[s]++;
    shorts[s % 3] += l;
    sum[0] += s;
    item.barrier();
    if (l < 16) counts[l] += bins[l] + shorts[l % 3];
    if (l == 0) blank[item.groupId(0) / 2] += sum[0];
  }

  record Tally(byte mark, long sum, short count) {
    Tally plus(Tally other) { return new Tally(mark, sum + other.sum, (short) (count + other.count)); }
  }
  record Stats(int most, Tally tally) {}

  @Case(size = 4099)
  @Kernel static void components(@Index int i, int[] small, int[] a, Tally[] tallies, Stats[] stats, Tally[] total) {
    tallies[small[i]] = new Tally(tallies[small[i]].mark(), tallies[small[i]].sum() - a[i], (short) (tallies[small[i]].count() + 1));
    Stats old = stats[small[i]];
    stats[small[i]] = new Stats(Math.max(old.most(), a[i]), old.tally().plus(new Tally((byte) 0, i, (short) 2)));
    total[0] = total[0].plus(new Tally((byte) 0, a[i], (short) 1));
  }

  @Case(size = 4099)
  @Kernel static void lanes(@Index int i, int[] small, Int4[] forces, float[] blank, int[] wide) {
    int j = small[i];
    Int4 force = new Int4(i, 1, j, -3);
    forces[i] = forces[i].add(force);
    forces[j] = forces[j].sub(force);
    Float4.load(blank, 3 * j).add(0.5f).store(blank, 3 * j);
    Int4.load(wide, 2 * i).add(i).store(wide, 2 * i);
  }

  static class InFields {
    @Buffer int[] counts = new int[16];

    @Case(size = 4099)
    @Kernel void count(@Index int i, int[] small) { counts[small[i]] += i; }
  }

  @Case(size = 20_011)
  @Kernel static void readTogether(@Index int i, int[] small, int[] fx, int[] fy) {
    int k = small[i], x = fx[k], y = fy[k];
    fx[k] = x + i;
    fy[k] = y + 2 * i;
  }

  @Kernel static void readTogetherFromOneArray(@Index int i, int[] perm, int[] fx, int[] alias) {
    int k = perm[i], x = fx[k], y = alias[k];
    fx[k] = x + i;
    alias[k] = y + 2 * i;
  }

  /** Which item gets which slot is open, but each slot is taken once. */
  @Case(size = 20_011)
  @Kernel static void slots(@Index int i, int[] small, int[] blankA, int[] blankB, long[] blankC, short[] blankD, int[] many) {
    int slot = blankA[small[i]]++;
    many[slot * 16 + small[i]]++;
    many[500_000 + blankB[small[i]] * 16 + small[i]]++;
    blankB[small[i]]++;
    if (++blankC[small[i]] % 3 == 0) many[1_000_000]++;
    blankD[small[i]]--;
    if (blankD[small[i]] == -5) many[1_000_001]++;
  }

  @Case(size = 20_011)
  @Kernel static void halves(@Index int i, int[] small, short[] blank) {
    Half.store(blank, small[i], Half.load(blank, small[i]) + 1f);
  }

  @Kernel static void ownSlots(@Index int i, int[] perm, int[] a, int[] b, float[] x, float[] v, int[] many) {
    int p = perm[i];
    many[i * 100] = a[p]++;
    many[i * 100 + 1] = a[p] += b[i];
    int step = a[p];
    if (i % 3 == 0) step = step * step + i;
    many[i * 100 + 2] = step;
    a[p] = step ^ i;
    v[p] = v[p] * 0.5f - x[p];
    x[p] += v[p];
  }

  @Kernel static void ownSlotsLeftEarly(@Index int i, int[] perm, int[] a, int[] alias, int[] out) {
    int p = perm[i], old = a[p];
    if (old % 2 == 0) return;
    out[i] = alias[p];
    a[p] = old + 1;
    out[i] += old;
  }

  @Case(size = 20_011)
  @Kernel static void testedFirst(@Index int i, int[] small, int[] a, boolean[] blank, int[] blankA, int[] least, int[] many) {
    int k = small[i];
    if (!blank[k]) {
      blank[k] = true;
      many[0]++;
    }
    if (a[i] < least[k]) {
      least[k] = a[i];
      many[1] |= 1;
    }
    if (blankA[k] >= 100) return;
    int slot = blankA[k]++;
    many[100 + k * 100 + slot]++;
  }

  @Kernel static void operandWrittenMeanwhile(@Index int i, int[] perm, int[] a, int[] b) {
    int p = perm[i];
    if (b[p] % 2 == 0) a[p] = i;
    b[p] ^= a[p];
  }

  @Kernel static void ownTestedFirst(@Index int i, int[] perm, int[] a, int[] b, int[] many) {
    int p = perm[i], turns = 0;
    if (a[p] > b[i]) {
      turns++;
      int gap = a[p] - b[i];
      if (gap % 3 != 0) a[p] = gap + 1;
      many[i * 100] = a[p];
    } else {
      many[i * 100 + 1] = a[p];
    }
    many[i * 100 + 2] = a[p] + turns;
  }
}
