package dev.kiln.benchmarks.suites;

import dev.kiln.Kernel;
import dev.kiln.Specialize;
import dev.kiln.Subgroup;
import dev.kiln.WorkItem;
import dev.kiln.math.Bytes;
import dev.kiln.math.Float4;
import dev.kiln.math.Half;
import dev.kiln.math.Int2;

/** A language model's matrix times a vector, with a subgroup for each row. */
final class Weights {
  static final int GROUP = 128;
  static final int LANES = 32;

  /** The weights in a block, and the values of a vector that share a scale. */
  static final int BLOCK = 32;

  /** How GGUF stores a block. The first two start with a half, which scales the others. */
  enum Format {
    Q8_0,
    Q4_0,
    HALF
  }

  private Weights() {}

  /** The vector is four signed bytes to an int, with a scale for each block. */
  @Kernel(group = GROUP)
  static void quantised(
      WorkItem item,
      @Specialize Format format,
      @Specialize int blocks,
      byte[] weights,
      int[] x,
      float[] scales,
      float[] out) {
    Subgroup lanes = item.subgroup();
    int row = item.globalId(0) / LANES;
    if (row >= out.length) {
      return;
    }
    float sum = 0;
    if (format == Format.Q8_0) {
      for (int i = lanes.lane(); i < 4 * blocks; i += LANES) {
        int block = 34 * (row * blocks + (i >> 2));
        int at = block + 2 + 8 * (i & 3);
        Int2 values = Int2.load(x, 2 * i);
        int dot =
            Bytes.dot(
                Bytes.loadInt(weights, at),
                values.x(),
                Bytes.dot(Bytes.loadInt(weights, at + 4), values.y(), 0));
        sum += Bytes.loadHalf(weights, block) * scales[i >> 2] * dot;
      }
    } else {
      for (int i = lanes.lane(); i < 2 * blocks; i += LANES) {
        int block = 18 * (row * blocks + (i >> 1));
        int at = block + 2 + 8 * (i & 1);
        Int2 low = Int2.load(x, 8 * (i >> 1) + 2 * (i & 1));
        Int2 high = Int2.load(x, 8 * (i >> 1) + 2 * (i & 1) + 4);
        int dot =
            nibbles(Bytes.loadInt(weights, at), low.x(), high.x())
                + nibbles(Bytes.loadInt(weights, at + 4), low.y(), high.y());
        sum += Bytes.loadHalf(weights, block) * scales[i >> 1] * dot;
      }
    }
    float total = lanes.sum(sum);
    if (lanes.lane() == 0) {
      out[row] = total;
    }
  }

  /**
   * A weight is its nibble less 8. At the top of a byte it has its sign, and is 16 times too large.
   */
  private static int nibbles(int packed, int low, int high) {
    int signed = packed ^ 0x88888888;
    return Bytes.dot((signed << 4) & 0xF0F0F0F0, low, Bytes.dot(signed & 0xF0F0F0F0, high, 0)) >> 4;
  }

  @Kernel(group = GROUP)
  static void halves(
      WorkItem item, @Specialize int columns, short[] weights, float[] x, float[] out) {
    Subgroup lanes = item.subgroup();
    int row = item.globalId(0) / LANES;
    if (row >= out.length) {
      return;
    }
    float sum = 0;
    for (int i = 4 * lanes.lane(); i <= columns - 4; i += 4 * LANES) {
      sum += Half.load4(weights, row * columns + i).dot(Float4.load(x, i));
    }
    float total = lanes.sum(sum);
    if (lanes.lane() == 0) {
      out[row] = total;
    }
  }
}
