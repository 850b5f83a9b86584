package dev.kiln.examples.llama;

import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Specialize;
import dev.kiln.Subgroup;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;
import dev.kiln.math.Bytes;
import dev.kiln.math.Float4;

/**
 * Weights on the device, as small as in their file. A block of 18 bytes, say, allows no wide loads.
 * So each is split into a body of a multiple of 16 bytes, and a head with the rest.
 */
record Matrix(
    Format format, int rows, int columns, DeviceArray<int[]> bodies, DeviceArray<short[]> heads) {
  static final int GROUP = 128;
  static final int LANES = 32;

  /** Each item copies an int of a body, and the first few of a block also a short of its head. */
  @Kernel
  static void split(
      @Index int i,
      int ints,
      int shorts,
      boolean headFirst,
      byte[] raw,
      int[] bodies,
      short[] heads) {
    int block = i / ints;
    int j = i % ints;
    int start = block * (4 * ints + 2 * shorts);
    bodies[i] = Bytes.loadInt(raw, start + (headFirst ? 2 * shorts : 0) + 4 * j);
    if (j < shorts) {
      heads[block * shorts + j] = Bytes.loadShort(raw, start + (headFirst ? 0 : 4 * ints) + 2 * j);
    }
  }

  /**
   * The matrix times one vector, with a subgroup for each row. Quantised weights meet the vector's
   * quantised form, so that one instruction does four products.
   */
  @Kernel(group = GROUP, subgroup = LANES, math = MathMode.FAST)
  static void timesVector(
      WorkItem item,
      @Specialize Format format,
      @Specialize int blocks,
      int[] bodies,
      short[] heads,
      float[] x,
      int[] xBytes,
      float[] xScales,
      boolean add,
      float[] out) {
    Subgroup lanes = item.subgroup();
    int row = item.globalId(0) / LANES;
    float sum = 0;
    if (row < out.length && format.quantised()) {
      for (@Unroll(4) int b = lanes.lane(); b < blocks; b += LANES) {
        Block block = Block.load(format, bodies, heads, row * blocks + b);
        sum += xScales[b] * block.dot(format, xBytes, 8 * b);
      }
    } else if (row < out.length) {
      for (@Unroll(4) int i = lanes.lane(); i < 8 * blocks; i += LANES) {
        sum += Block.four(format, bodies, heads, 8 * row * blocks + i).dot(Float4.load(x, 4 * i));
      }
    }
    float total = lanes.sum(sum);
    if (lanes.lane() == 0 && row < out.length) {
      out[row] = add ? out[row] + total : total;
    }
  }

  @Kernel
  static void expand(
      @Index int i, @Specialize Format format, int[] bodies, short[] heads, float[] out) {
    Block.four(format, bodies, heads, i).store(out, 4 * i);
  }

  /** Expands the row of each token. */
  @Kernel
  static void lookUp(
      @Index int i,
      @Index int t,
      @Specialize Format format,
      int fours,
      int[] bodies,
      short[] heads,
      int[] tokens,
      float[] out) {
    Block.four(format, bodies, heads, tokens[t] * fours + i).store(out, 4 * (t * fours + i));
  }
}
