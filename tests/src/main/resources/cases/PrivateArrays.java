package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Arrays that a work-item makes, and variables that may point at any kind of array. */
class PrivateArrays {
  private static final int[] TABLE = {10, 20, 30, 40};

  @Kernel static void zeroed(@Index int i, int[] small, double[] many) {
    int o = 100 * i, s = small[i];
    boolean[] z = new boolean[3];
    byte[] b = new byte[16];
    char[] c = {'a', 65535};
    long[] l = new long[] {i, 1L << 40, };
    double[] d = new double[2];
    z[s % 3] = true;
    b[s] -= 200;
    c[s & 1]++;
    d[s & 1] = l[s & 1];
    many[o++] = (z[1] ? 1 : 0) + b[3] + c[1] + d[0] - d[1];
    for (int round = 0; round < 3; round++) {
      float[] fresh = new float[4];
      fresh[(s + round) & 3] += 1;
      many[o++] = fresh[0] + 2 * fresh[1];
    }
  }

  @Kernel static void sorts(@Index int i, int n, int[] a, int[] out) {
    int[] t = new int[7];
    for (int k = 0; k < t.length; k++) {
      int v = a[(i + k) % n], j = k;
      while (j > 0 && t[j - 1] > v) t[j] = t[--j];
      t[j] = v;
    }
    out[i] = t[3];
  }

  private static float trace(float[][] m) {
    float sum = 0;
    for (int k = 0; k < m.length; k++) sum += m[k][k];
    return sum;
  }

  @Kernel static void matrices(@Index int i, float[] unit, int[] small, float[] many) {
    int o = 100 * i;
    float[][] m = new float[3][4], given = {{1, unit[i]}, {3, 4}};
    for (int r = 0; r < m.length; r++) for (int c = 0; c < m[r].length; c++) m[r][c] = r * unit[i] + c;
    float[] row = m[small[i] % 3];
    row[1] = -1;
    for (float[] each : m) for (float v : each) many[o++] = v;
    many[o++] = trace(m) + trace(given);
    int[][][] cube = new int[2][3][2];
    cube[i & 1][small[i] % 3][1] = 5;
    many[o++] = cube[1][2][1] + cube[0].length * 10 + cube[0][0].length;
  }

  private static int[] powers(int v) { return new int[] {1, v, v * v}; }

  private static int[] filled(int v) {
    int[] t = new int[4];
    for (int k = 0; k < 4; k++) t[k] = v + k;
    return t;
  }

  private static int[] either(boolean first, int v) { if (first) return powers(v); return filled(v); }

  private static int[] same(int[] t) { t[0]++; return t; }

  @Kernel static void returned(@Index int i, int[] small, int[] many) {
    int o = 100 * i;
    int[] a = powers(i), b = powers(small[i]), c = same(a);
    c[1] += 1000;
    many[o++] = a[0] + a[1] + b[2];
    many[o++] = filled(1)[small[i] & 3] * 100 + filled(7)[0];
    for (int e : either(small[i] > 7, i)) many[o++] = e;
  }

  @Kernel static void swaps(@Index int i, int[] small, int[] out) {
    int[] now = {1, i, 0}, next = new int[3];
    for (int round = 0; round < small[i]; round++) {
      for (int k = 0; k < 3; k++) next[k] = now[k] + now[(k + 1) % 3];
      int[] old = now;
      now = next;
      next = old;
    }
    out[i] = now[0] * 31 + next[2];
  }

  private static int sum(int[] values, int from, int count) {
    int sum = 0;
    for (int k = 0; k < count; k++) sum += values[(from + k) % values.length];
    return sum;
  }

  private static int[] longer(int[] a, int[] b) { return a.length >= b.length ? a : b; }

  private static void put(int[] values, int at, int v) { values[at] = v; }

  @Case(group = 16)
  @Kernel static void everySpace(WorkItem item, @Local(16) int[] shared, int[] small, int[] a, int[] many) {
    int i = item.globalId(0), l = item.localId(0), o = 100 * i;
    int[] own = {7, 8, 9};
    put(shared, l, a[i]);
    put(own, 1, l);
    item.barrier();
    many[o++] = sum(own, l, 2) + sum(shared, l, 3) + sum(small, i, 2) + sum(TABLE, l, 3);
    int[] any = switch (small[i] % 4) { case 0 -> own; case 1 -> shared; case 2 -> small; default -> TABLE; };
    many[o++] = any.length * 1000 + any[2];
    for (int k = 0; k < 3; k++) {
      many[o++] = sum(any, k, 2);
      any = k == 0 ? longer(own, any) : shared;
    }
    item.barrier();
    boolean mine = small[i] > 7;
    (mine ? own : a)[mine ? 0 : i] += 5;
    put(l % 2 == 0 ? shared : a, l % 2 == 0 ? l : i, -1);
    many[o++] = own[0] + shared[l];
  }

  @Kernel static void chosenOutput(@Index int i, int[] small, int[] even, int[] odd) {
    int[] to = even;
    if (small[i] % 2 == 1) to = odd;
    to[i] = i;
    even = odd;
    even[i]++;
  }

  private static int total(int... values) { int sum = values.length; for (int v : values) sum = sum * 31 + v; return sum; }

  @Kernel static void varargs(@Index int i, int[][] jagged, int[] out) { out[i] = total() + total(i) + total(i, 2, 3) + total(jagged[i]); }

  @Kernel static void specialized(@Index int i, @Specialize int k, @Specialize boolean z, @Specialize float f, @Specialize long l, @Specialize byte b, @Specialize double real, double[] out) {
    int[] t = new int[k], u = new int[2 * k + 1];
    for (int j = 0; j < k; j++) u[2 * j] = t[j] = i * j;
    out[i] = t[i % k] + u[i % u.length] + (z ? f : -f) + (l >> 3) - b + real / k;
  }

  static final int[] WEIGHTS = {3, 1, 4, 1, 5};
  static final class Bag {
    final int size;
    int used;
    Bag(int size) { this.size = size; }
    int[] slots() { used++; return new int[size]; }
  }
  static int digest(int[] values) { int sum = values.length; for (int v : values) sum = sum * 31 + v; return sum; }

  @Kernel static void sizedByAnArgument(@Index int i, int small, int[] out) {
    int[] a = new int[small + 1], b = new Bag(small).slots(), c = new int[WEIGHTS.length * 2];
    int[][] grid = new int[small + 1][WEIGHTS.length];
    for (int k = 0; k < small; k++) grid[k][k % 5] = c[k % 10] += b[k] = a[k + 1] = a[k] + i;
    out[i] = digest(a) + digest(b) + digest(c) + digest(grid[small / 2]) + grid.length;
  }

  @Kernel static void sizedByARow(@Index int i, int[][] jagged, int[] small, int[] out) {
    int[] copy = jagged[i].clone(), limited = new int[Math.min(small[i], 9)], either = i % 2 == 0 ? copy : limited;
    for (int k = 0; k < 2; k++) either = either.clone();
    if (copy.length > 0) copy[0]++;
    out[i] = digest(copy) + digest(jagged[i]) + digest(either) + digest(new int[small[i] & 3]);
  }

  @Kernel @dev.kiln.tests.differential.Case(faults = true) static void pastAShortArray(@Index int i, int[] small, int[] out) { out[i] = (new int[small[i] & 7])[3]; }
  @Kernel @dev.kiln.tests.differential.Case(faults = true) static void ofNegativeLength(@Index int i, int[] small, int[] out) { out[i] = new int[Math.min(small[i] - 1, 7)].length; }

  /** NVIDIA unrolled these loops 15 and 5 times, and lost their remainders. */
  @Kernel @Case(size = 131) static void hasARemainder(@Index int i, int[] a, int[] small, int[] out) {
    int[] own = new int[1024];
    int asked = small[i], count = asked >= 0 && asked < 1000 ? asked : 1000, next = 2, hash = 0;
    for (int k = 0; k < count; k++) own[next++ & 1023] = a[k];
    for (@Unroll(5) int k = 0; k < count; k++) hash = 7 * hash + a[k];
    out[i] = own[small[i] + 3] + next + hash;
  }
}
