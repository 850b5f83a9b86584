package dev.kiln.tests.jtp;

import dev.kiln.Atomics;
import dev.kiln.Buffer;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Specialize;
import dev.kiln.WorkItem;
import dev.kiln.math.Byte16;
import dev.kiln.math.Float4;
import dev.kiln.math.FloatMath;

/** Kernels that are each hard to split in their own way. */
final class Barriers {
  record Pair(long key, float weight) {
    Pair swapped() {
      return new Pair((long) weight, (float) key);
    }
  }

  record Setup(Pair pair, Turn turn, boolean twice, char letter, double scale) {}

  enum Turn {
    LEFT,
    RIGHT
  }

  private static final int[] PRIMES = {2, 3, 5, 7};

  @Buffer int[] counts = {};
  short bias;

  @Kernel
  static void tiles(
      @Index int x,
      @Index int y,
      WorkItem item,
      @Local({4, 4}) float[][] as,
      @Local({4, 4}) float[][] bs,
      int n,
      float[] a,
      float[] b,
      float[] c) {
    int column = item.localId(0);
    int row = item.localId(1);
    float sum = 0;
    for (int t = 0; t < n; t += 4) {
      as[row][column] = a[y * n + t + column];
      bs[row][column] = b[(t + row) * n + x];
      item.barrier();
      for (int k = 0; k < 4; k++) {
        sum += as[row][k] * bs[k][column];
      }
      item.barrier();
    }
    c[y * n + x] = (float) Math.sin(sum) + FloatMath.rsqrt(sum);
  }

  @Kernel
  static void ids(WorkItem item, @Local int[] seen, int[] out) {
    int own = 0;
    int group = 0;
    int mixed = 0;
    for (int d = 2; d >= 0; d--) {
      own = own * item.localSize(d) + item.localId(d);
      group = group * item.groupCount(d) + item.groupId(d);
      mixed = mixed * 131 + item.globalId(d) * item.globalSize(d);
    }
    seen[own] = mixed;
    item.barrier();
    out[group * seen.length + own] = seen[seen.length - 1 - own] - 7 * mixed;
  }

  /** Every item adds to the same total, and some leave the group early. */
  @Kernel
  static void jumps(@Index int i, WorkItem item, int rounds, int[] out) {
    int l = item.localId(0);
    int total = 0;
    for (int round = 0; ; round++) {
      total += round;
      out[i] += total + rest(item, round);
      if (round == rounds) {
        break;
      }
      if (round % 2 == 0) {
        item.barrier();
        if (l % 3 == round % 3) {
          continue;
        }
        out[i] *= 3;
      }
      out[i] ^= round;
    }
    if (rounds > 1) {
      item.barrier();
      total++;
      if (l > 4) {
        return;
      }
      total *= 5;
    }
    out[i] -= total;
  }

  private static int rest(WorkItem item, int round) {
    if (round > 0) {
      item.barrier();
      if (item.localId(0) == round) {
        return 1000;
      }
    }
    return item.localId(0);
  }

  /** Only the first item uses what it read, which it has overwritten before the others read. */
  @Kernel
  static void ownRead(WorkItem item, int[] cells, int[] out) {
    int before = cells[item.groupId(0)];
    if (item.localId(0) == 0) {
      cells[item.groupId(0)] = -1;
    }
    item.barrier();
    if (item.localId(0) == 0) {
      out[item.groupId(0)] = before;
    }
  }

  @Kernel(group = 8)
  static void records(
      @Index int i,
      WorkItem item,
      @Local(8) Pair[] pairs,
      @Specialize int depth,
      Setup setup,
      float[] x,
      byte[] bytes) {
    int l = item.localId(0);
    var history = new Pair[depth];
    var own = new Pair(setup.pair().key() + i * setup.letter(), (float) (x[4 * i] * setup.scale()));
    Float4 lanes = Float4.load(x, 4 * i);
    for (int round = 0; round < depth; round++) {
      pairs[l] = own;
      item.barrier();
      history[round] = pairs[(l + (setup.turn() == Turn.LEFT ? 7 : 1)) % 8];
      own = setup.twice() ? history[round / 2].swapped() : own;
      lanes = lanes.add(lanes.mul(lanes));
      item.barrier();
    }
    lanes.store(x, 4 * i);
    x[4 * i] = (float) own.key() + own.weight();
    Byte16 packed = Byte16.load(bytes, 16 * i);
    packed.add(packed).store(bytes, 16 * i);
  }

  @Kernel(group = 16)
  void count(@Index int i, WorkItem item, @Local(16) int[] bins, int[] keys) {
    int l = item.localId(0);
    bins[l] = 0;
    item.barrier();
    Atomics.add(bins, keys[i] & 15, PRIMES[i & 3] + bias);
    item.barrier();
    Atomics.max(bins, keys[i] & 7, l);
    for (int step = 8; step > 1; step /= 2) {
      item.barrier();
      if (l < step) {
        bins[l] += bins[l + step];
      }
    }
    item.barrier();
    Atomics.add(counts, l, bins[l]);
  }

  /** The item at (5, 3) faults in the way that the argument names. */
  @Kernel
  static void faults(
      @Index int x,
      @Index int y,
      WorkItem item,
      @Local({2, 2}) int[][] tile,
      int way,
      float[] out) {
    int bad = x == 5 && y == 3 ? way : 0;
    item.barrier();
    tile[item.localId(1)][item.localId(0) + (bad == 1 ? 1 : 0)] = 1;
    float sum = out[bad == 2 ? -4 : 0];
    long quotient = 7L / (bad == 3 ? 0L : 1L);
    sum += (float) quotient;
    sum += (float) Math.addExact(Integer.MAX_VALUE, bad == 4 ? 1 : 0);
    sum += Float4.load(out, bad == 5 ? out.length - 2 : 0).x();
    if (bad == 6) {
      throw new IllegalStateException("six");
    }
    item.barrier();
    out[bad == 7 ? out.length : 8 + y * 8 + x] = sum;
  }

  @Kernel
  static void rows(@Index int i, WorkItem item, int[][][] cube, int[][] table, float[][] lanes) {
    int[] own = table[i];
    Atomics.add(own, own.length - 1, cube[i % 2][i % cube[i % 2].length][i % 3]);
    item.barrier();
    Float4.load(lanes[i], 1).mul((float) table[i ^ 1][0]).store(lanes[i], 0);
  }

  @Kernel
  static void lastOfRow(@Index int i, WorkItem item, byte[][] table, byte[] out) {
    item.barrier();
    byte[] row = table[table.length - 1 - i];
    out[i] = row[row.length - 1];
  }

  @Kernel
  static void reverse(@Index int i, WorkItem item, @Local Turn[] shared, Turn[] turns) {
    shared[item.localId(0)] = turns[i];
    item.barrier();
    turns[i] = shared[shared.length - 1 - item.localId(0)];
  }
}
