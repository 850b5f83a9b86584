package dev.kiln.examples.llama;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Specialize;
import dev.kiln.WorkItem;
import dev.kiln.math.Float2;
import dev.kiln.math.Float4;
import dev.kiln.math.FloatMath;
import dev.kiln.math.Half;
import dev.kiln.math.Tile;

/** The kernels for a batch of tokens. Each token has a row of each array, and inputs are halves. */
final class Prompt {
  static final int GROUP = 256;

  /** A tile has this many rows of weights, and decodes them once for so many tokens. */
  static final int ROWS = 64;

  static final int FEW = 32;
  static final int MANY = 256;

  private Prompt() {}

  /** Multiplies by the transpose of a matrix, and stores or adds the result in some columns. */
  @Kernel(math = MathMode.FAST)
  static void multiply(
      @Index int y,
      @Index int tile,
      @Specialize Format format,
      @Specialize boolean many,
      @Specialize boolean adds,
      int tokens,
      int rows,
      int eighths,
      int[] bodies,
      short[] heads,
      short[] x,
      int first,
      int width,
      float[] out) {
    Tile.Source weights =
        Tile.decoded(
            rows,
            8 * eighths,
            (r, c) -> Block.weight(format, bodies, heads, r * eighths + (c >> 3), c & 7));
    Tile.Matrix inputs = Tile.halves(x, tokens, 8 * eighths);
    Tile.Matrix results = Tile.floats(out, tokens, rows, first, width);
    if (many) {
      multiply(MANY, y, tile, format, adds, 8 * eighths, inputs, weights, results);
    } else {
      multiply(FEW, y, tile, format, adds, 8 * eighths, inputs, weights, results);
    }
  }

  private static void multiply(
      int height,
      int y,
      int tile,
      Format format,
      boolean adds,
      int depth,
      Tile.Matrix x,
      Tile.Source weights,
      Tile.Matrix out) {
    Tile sum =
        adds ? out.load(height * y, ROWS * tile, height, ROWS) : Tile.filled(height, ROWS, 0);
    int step = height == MANY ? 128 : 32;
    for (int p = 0; p < depth; p += step) {
      Tile inputs = x.load(height * y, p, height, step);
      Tile decoded = weights.load(ROWS * tile, p, ROWS, step).transpose();
      sum =
          format == Format.F32
              ? sum.addProduct(inputs, decoded)
              : sum.addProduct(inputs, decoded.toHalf());
    }
    out.store(height * y, ROWS * tile, sum);
  }

  @Kernel(group = GROUP, math = MathMode.FAST)
  static void normalise(
      WorkItem item, int fours, float epsilon, float[] gains, float[] state, short[] x) {
    int row = item.groupId(0) * fours;
    float squares = 0;
    for (int i = item.localId(0); i < fours; i += GROUP) {
      Float4 four = Float4.load(state, 4 * (row + i));
      squares += four.dot(four);
    }
    float scale = FloatMath.rsqrt(item.sum(squares) / (4 * fours) + epsilon);
    for (int i = item.localId(0); i < fours; i += GROUP) {
      Half.store4(
          x,
          4 * (row + i),
          Float4.load(state, 4 * (row + i)).mul(scale).mul(Float4.load(gains, 4 * i)));
    }
  }

  @Kernel(math = MathMode.FAST)
  static void rotate(
      @Index int pair,
      @Index int t,
      Cache cache,
      int position,
      int pairs,
      float[] qkv,
      float[] turns,
      short[] queries,
      short[] keys,
      short[] values) {
    Float2 both = Float2.load(qkv, 2 * (t * pairs + pair));
    cache.store(t, position + t, 2 * pair, both.x(), both.y(), turns, queries, keys, values);
    cache.store(t, position + t, 2 * pair + 1, both.y(), both.x(), turns, queries, keys, values);
  }

  /** A token's row holds its gates, and then what they let through. */
  @Kernel(math = MathMode.FAST)
  static void gate(@Index int i, @Index int t, int fours, float[] both, short[] x) {
    Float4 gates = Float4.load(both, 4 * (2 * t * fours + i));
    Float4 opened =
        new Float4(
            Decode.silu(gates.x()),
            Decode.silu(gates.y()),
            Decode.silu(gates.z()),
            Decode.silu(gates.w()));
    Half.store4(
        x, 4 * (t * fours + i), opened.mul(Float4.load(both, 4 * ((2 * t + 1) * fours + i))));
  }
}
