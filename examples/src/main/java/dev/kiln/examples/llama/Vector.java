package dev.kiln.examples.llama;

import dev.kiln.KernelCode;
import dev.kiln.Subgroup;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;
import dev.kiln.math.Float4;
import dev.kiln.math.FloatMath;
import dev.kiln.math.Int4;

/**
 * The input of a product for one token, in an array of ints: bytes, a scale for each 32 of them,
 * the sum of the squares of those 32, and the floats themselves. Its writer cannot know the sum of
 * all squares, so it is the product that is normalised.
 */
@KernelCode
final class Vector {
  /** The items that share a row of weights. */
  static final int TEAM = 8;

  private Vector() {}

  static int length(int blocks) {
    return 48 * blocks;
  }

  /** Each lane has a value of a block, and what that adds to the squares. */
  static void write(Subgroup lanes, boolean stores, int block, float value, float square, int blocks, int[] x) {
    int lane = lanes.lane();
    float scale = lanes.max(Math.abs(value)) / 127;
    float squares = lanes.sum(square);
    int word = (Math.round(scale == 0 ? 0 : value / scale) & 255) << (8 * (lane & 3));
    word |= lanes.shuffle(word, lane ^ 1);
    word |= lanes.shuffle(word, lane ^ 2);
    if (stores && block < blocks) {
      x[16 * blocks + 32 * block + lane] = Float.floatToRawIntBits(value);
      if ((lane & 3) == 0) {
        x[8 * block + (lane >> 2)] = word;
      }
      if (lane < 2) {
        x[(8 + lane) * blocks + block] = Float.floatToRawIntBits(lane == 0 ? scale : squares);
      }
    }
  }

  /** The factor that normalises it. */
  static float norm(Subgroup lanes, float epsilon, int blocks, int[] x) {
    float squares = 0;
    for (@Unroll(4) int b = lanes.lane(); b < blocks; b += 32) {
      squares += Float.intBitsToFloat(x[9 * blocks + b]);
    }
    return FloatMath.rsqrt(lanes.sum(squares) / (32 * blocks) + epsilon);
  }

  /**
   * A team's dot product with a row of weights. Quantised ones meet the bytes, so that one
   * instruction does four products.
   */
  static float dot(WorkItem item, Format format, int[] bodies, short[] heads, int row, int blocks, int[] x) {
    float sum = 0;
    if (format.quantised()) {
      for (@Unroll(8) int turn = 0; turn < (blocks + TEAM - 1) / TEAM; turn++) {
        int b = Math.min(TEAM * turn + item.localId(0) % TEAM, blocks - 1);
        float part = Float.intBitsToFloat(x[8 * blocks + b]) * Block.load(format, bodies, heads, row * blocks + b).dot(format, x, 8 * b);
        sum += TEAM * turn + item.localId(0) % TEAM < blocks ? part : 0;
      }
    } else {
      for (@Unroll(8) int i = item.localId(0) % TEAM; i < 8 * blocks; i += TEAM) {
        sum += Block.four(format, bodies, heads, 8 * row * blocks + i).dot(Float4.fromBits(Int4.load(x, 16 * blocks + 4 * i)));
      }
    }
    return sum(item.subgroup(), sum, 1, TEAM);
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
