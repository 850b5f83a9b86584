package dev.kiln.tests.check;

import dev.kiln.Atomics;
import dev.kiln.Buffer;
import dev.kiln.Image2D;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Reduce;
import dev.kiln.Subgroup;
import dev.kiln.WorkItem;
import dev.kiln.math.Float4;

/** Kernels that race for some arguments and not for others. A comment names a line for tests. */
final class Planted {
  static final int GROUP_BARRIER = 1;
  static final int SUBGROUP_BARRIER = 2;
  static final int SHUFFLE = 3;
  static final int VOTE = 4;
  static final int GROUP_SUM = 5;

  enum Colour {
    RED,
    BLUE
  }

  record Cell(byte age, Colour colour, double mass) {}

  private Planted() {}

  @Kernel
  static void gather(@Index int i, int[] from, int[] in, int[] out) {
    int value = in[from[i]]; // gather-read
    out[i] = value; // gather-write
  }

  @Kernel
  static void scatter(@Index int i, int[] to, int[] out) {
    put(out, to[i]); // scatter-call
  }

  private static void put(int[] out, int at) {
    out[at] = 7; // scatter-write
  }

  @Kernel
  static void count(@Index int i, int reader, int writer, int[] total, int[] seen) {
    Atomics.add(total, 0, 1); // count-atomic
    if (i == reader) {
      seen[0] = total[0]; // count-read
    }
    if (i == writer) {
      total[0] = 0; // count-write
    }
  }

  @Kernel(group = 8, subgroup = 4)
  static void swap(WorkItem item, @Local(8) int[] tile, int between, int mask, int[] out) {
    int l = item.localId(0);
    Subgroup lanes = item.subgroup();
    int extra = 0;
    tile[l] = item.globalId(0); // swap-write
    if (between == GROUP_BARRIER) {
      item.barrier();
    } else if (between == SUBGROUP_BARRIER) {
      lanes.barrier();
    } else if (between == SHUFFLE) {
      extra = lanes.shuffle(l, 0);
    } else if (between == VOTE) {
      extra = lanes.ballot(l > 1);
    } else if (between == GROUP_SUM) {
      extra = item.sum(l);
    }
    out[item.globalId(0)] = tile[l ^ mask] + extra; // swap-read
  }

  @Kernel(group = 8, subgroup = 4)
  static void swapInSome(WorkItem item, @Local(8) int[] tile, int careful, int[] out) {
    int l = item.localId(0);
    tile[l] = item.globalId(0);
    if (item.subgroup().id() < careful) {
      item.subgroup().barrier();
    }
    out[item.globalId(0)] = tile[l ^ 1];
  }

  @Kernel(group = 4)
  static void acrossGroups(WorkItem item, int mask, int[] x, int[] out) {
    int i = item.globalId(0);
    x[i] = i; // across-write
    item.barrier();
    out[i] = x[i ^ mask]; // across-read
  }

  @Kernel(group = {2, 2})
  static void corner(WorkItem item, @Local({2, 3}) float[][] tile, int lastGroup, float[] out) {
    if (item.localId(0) + item.localId(1) == 0 && item.groupId(0) <= lastGroup) {
      tile[1][2] = 5;
    }
    item.barrier();
    out[item.globalId(1) * 4 + item.globalId(0)] = tile[1][2];
  }

  @Kernel
  static void tally(WorkItem item, @Local int[] bins, boolean clear, int[] out) {
    if (clear && item.localId(0) == 0) {
      bins[0] = 0;
    }
    item.barrier();
    Atomics.add(bins, 0, 1);
    item.barrier();
    out[item.globalId(0)] = 100 / (bins[0] - 3);
  }

  @Kernel
  static void vectors(@Index int i, int stride, float[] out) {
    new Float4(i, i, i, i).store(out, i * stride); // vectors-write
  }

  @Kernel
  static void cube(@Index int i, int[][][] grid) {
    int[] row = grid[i][grid[i].length - 1];
    row[1] = 2 * row[1] - 1; // cube-update
  }

  @Kernel
  static void age(@Index int i, int mask, Cell[] cells, Colour[] colours) {
    Cell old = cells[i ^ mask]; // age-read
    cells[i] = new Cell((byte) (old.age() + 1), Colour.BLUE, old.mass() / 2); // age-write
    colours[i] = old.colour();
  }

  @Kernel
  static void paint(@Index int i, int mask, Colour[] colours) {
    colours[i & mask] = Colour.RED; // paint-write
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static int drain(@Index int i, int mask, int[] x) {
    int value = x[i & mask]; // drain-read
    x[i & mask] = 0; // drain-write
    return value;
  }

  @Kernel
  static void draw(@Index int x, @Index int y, int mask, Image2D out) {
    out.write(x, y & mask, new Float4(x, y, 0, 1)); // draw-write
  }

  static class Fields {
    @Buffer(Buffer.Kind.DEVICE_ONLY)
    final int[] hidden = {1, 2};

    @Buffer final int[] shown = {0, 0};

    @Kernel
    void reverse(@Index int i, int[] out) {
      // With a plain 1 - i, the launch would be refused before the checker sees it.
      out[Math.abs(1 - i)] = hidden[i] + shown[i]; // fields-update
    }
  }

  static class Legacy extends com.aparapi.Kernel {
    @Buffer final int[] out = new int[8];
    @com.aparapi.Kernel.Local final int[] tile = new int[4];
    boolean waits;

    @Override
    @dev.kiln.Kernel
    public void run() {
      tile[getLocalId()] = getGlobalId(); // legacy-write
      if (waits) {
        localBarrier();
      }
      out[getGlobalId()] = tile[3 - getLocalId()]; // legacy-read
    }
  }

  static class Twins {
    @Kernel(source = "twins.cl")
    static void last(@Index int i, int mask, int[] out) {
      out[i & mask] = i; // last-write
    }

    @Kernel(source = "twins.cl")
    static void early(WorkItem item, int leaver, int[] out) {
      if (item.localId(0) == leaver) {
        return;
      }
      item.barrier(); // early-barrier
      out[item.globalId(0)] = 1;
    }

    @Kernel(source = "twins.cl")
    static void parsed(@Index int i, int[] out) {
      out[i] = Integer.parseInt("1" + out[i]);
    }
  }
}
