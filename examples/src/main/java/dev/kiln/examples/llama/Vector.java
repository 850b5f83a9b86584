package dev.kiln.examples.llama;

import dev.kiln.KernelCode;
import dev.kiln.Subgroup;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;
import dev.kiln.math.Float4;
import dev.kiln.math.Int4;
import dev.kiln.math.Int8;

/**
 * The input of a product for one token, in an array of ints: bytes, a scale for each eight of them,
 * the sum of the squares of those eight, and the floats themselves. Its writer cannot know the sum
 * of all squares, so it is the product that is normalised.
 */
@KernelCode
final class Vector {
  private Vector() {}

  /** A block is 32 numbers. Its two halves lie apart, so that lanes load neighbouring bytes. */
  static int length(int blocks) {
    return 48 * blocks;
  }

  /** Each lane has number {@code i}, and what that adds to the squares. */
  static void write(
      Subgroup lanes, boolean stores, int i, float value, float square, int blocks, int[] x) {
    int lane = lanes.lane();
    float most = Math.abs(value);
    for (@Unroll int bit = 1; bit < 8; bit *= 2) {
      most = Math.max(most, lanes.shuffle(most, lane ^ bit));
    }
    float squares = sum(lanes, square, 1, 8);
    int word = (Math.round(most == 0 ? 0 : 127 * value / most) & 255) << (8 * (lane & 3));
    word |= lanes.shuffle(word, lane ^ 1);
    word |= lanes.shuffle(word, lane ^ 2);
    if (stores && i < 32 * blocks) {
      x[16 * blocks + i] = Float.floatToRawIntBits(value);
      if ((lane & 3) == 0) {
        x[4 * (((i >> 4) & 1) * blocks + i / 32) + ((i >> 2) & 3)] = word;
        x[(8 + (lane & 4)) * blocks + i / 8] =
            Float.floatToRawIntBits((lane & 4) == 0 ? most / 127 : squares);
      }
    }
  }

  /** An item's share of the mean of the squares. */
  static float squares(WorkItem item, int blocks, int[] x) {
    float sum = 0;
    for (int b = item.localId(0); b < blocks; b += Decode.GROUP) {
      sum += Float4.fromBits(Int4.load(x, 12 * blocks + 4 * b)).sum();
    }
    return sum / (32 * blocks);
  }

  /**
   * A lane's share of the dot product with a row of weights. Quantised ones meet the bytes, so that
   * one instruction does four products.
   */
  static float dot(
      int lane, Format format, int[] bodies, short[] heads, int row, int blocks, int[] x) {
    float sum = 0;
    if (format.quantised()) {
      for (@Unroll(4) int turn = 0; turn < (blocks + 31) / 32; turn++) {
        int b = Math.min(32 * turn + lane, blocks - 1);
        Float4 scales = Float4.fromBits(Int4.load(x, 8 * blocks + 4 * b));
        Int8 bytes = Int8.of(Int4.load(x, 4 * b), Int4.load(x, 4 * (blocks + b)));
        float part =
            Block.load(format, bodies, heads, row * blocks + b).dot(format, bytes).dot(scales);
        sum += 32 * turn + lane < blocks ? part : 0;
      }
    } else {
      for (@Unroll(4) int i = lane; i < 8 * blocks; i += 32) {
        sum +=
            Block.four(format, bodies, heads, 8 * row * blocks + i)
                .dot(Float4.fromBits(Int4.load(x, 16 * blocks + 4 * i)));
      }
    }
    return sum;
  }

  /** Adds up the lanes whose numbers differ in the bits from one power of two up to another. */
  static float sum(Subgroup lanes, float value, int from, int to) {
    float sum = value;
    for (@Unroll int bit = from; bit < to; bit *= 2) {
      sum += lanes.shuffle(sum, lanes.lane() ^ bit);
    }
    return sum;
  }
}
