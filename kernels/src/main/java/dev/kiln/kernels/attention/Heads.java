package dev.kiln.kernels.attention;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.Specialize;
import dev.kiln.kernels.AttentionShape;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.ShortFormat;
import dev.kiln.kernels.base.Sizes;
import dev.kiln.math.Tile;
import java.util.function.UnaryOperator;

/**
 * Each index takes a tile of one head's queries through the keys. When a higher score turns up, the
 * sums so far shrink to match, so the softmax needs only one pass.
 */
public final class Heads {
  private Heads() {}

  /** The shapes of tiles: that of a head is a power of two, and the rest of it is zeros. */
  enum Tiling {
    SMALL_64(32),
    SMALL_128(32),
    SMALL_256(32),
    LARGE_64(128),
    LARGE_128(128),
    LARGE_256(128);

    final int queries;

    Tiling(int queries) {
      this.queries = queries;
    }
  }

  /**
   * One call.
   *
   * @param seen the keys that the first query sees
   */
  record Job(
      int queries,
      int keys,
      int heads,
      int keyHeads,
      int headSize,
      int seen,
      int tiles,
      float scale) {}

  /** The arguments have been checked. */
  public static Event start(
      Context context,
      boolean bfloat16,
      AttentionShape shape,
      DeviceArray<short[]> q,
      DeviceArray<short[]> k,
      DeviceArray<short[]> v,
      DeviceArray<short[]> out,
      Event... after) {
    int size = shape.headSize();
    Tiling large = size <= 64 ? Tiling.LARGE_64 : size <= 128 ? Tiling.LARGE_128 : Tiling.LARGE_256;
    Tiling tiling =
        context.device().hasTensorCores()
            ? large
            : size <= 64 ? Tiling.SMALL_64 : size <= 128 ? Tiling.SMALL_128 : Tiling.SMALL_256;
    var job =
        new Job(
            shape.queries(),
            shape.keys(),
            shape.heads(),
            shape.keyHeads(),
            size,
            shape.causal() ? shape.keys() - shape.queries() + 1 : shape.keys(),
            Sizes.divideUp(shape.queries(), tiling.queries),
            (float) (1 / Math.sqrt(size)));
    return new HeadsLauncher(context.device())
        .on(context.queue())
        .attendAsync(
            Range.of(job.tiles, shape.heads(), shape.batch()),
            bfloat16,
            tiling,
            job,
            q,
            k,
            v,
            out,
            after);
  }

  @Kernel(math = MathMode.FAST)
  static void attend(
      @Index int tile,
      @Index int head,
      @Index int batch,
      @Specialize boolean bfloat16,
      @Specialize Tiling tiling,
      Job job,
      short[] q,
      short[] k,
      short[] v,
      short[] out) {
    // The last queries see the most keys, so they start first.
    var one = new Head(job, job.tiles - 1 - tile, head, batch, q, k, v, out);
    if (bfloat16) {
      one.in(Tile::bfloat16s, Tile::toBFloat16, tiling);
    } else {
      one.in(Tile::halves, Tile::toHalf, tiling);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Head(
      Job job, int tile, int head, int batch, short[] q, short[] k, short[] v, short[] out) {
    void in(ShortFormat format, UnaryOperator<Tile> round, Tiling tiling) {
      switch (tiling) {
        case SMALL_64 -> attend(format, round, 32, 32, 64);
        case SMALL_128 -> attend(format, round, 32, 32, 128);
        case SMALL_256 -> attend(format, round, 32, 32, 256);
        case LARGE_64 -> attend(format, round, 128, 128, 64);
        case LARGE_128 -> attend(format, round, 128, 128, 128);
        case LARGE_256 -> attend(format, round, 128, 64, 256);
      }
    }

    private void attend(
        ShortFormat format, UnaryOperator<Tile> round, int height, int block, int size) {
      int shared = head / Math.max(1, job.heads / job.keyHeads);
      Tile.Matrix keys = matrix(format, k, job.keys, job.keyHeads, shared);
      Tile.Matrix values = matrix(format, v, job.keys, job.keyHeads, shared);
      Tile.Matrix results = matrix(format, out, job.queries, job.heads, head);
      int top = tile * height;
      Tile queries = matrix(format, q, job.queries, job.heads, head).load(top, 0, height, size);
      // From a finite start, scores of minus infinity get no weight even if they come first.
      Tile highest = Tile.filled(height, 1, -Float.MAX_VALUE);
      Tile total = Tile.filled(height, 1, 0);
      Tile sum = Tile.filled(height, size, 0);
      int first = Math.min(job.seen, job.keys - top) + top;
      int end = Math.min(first, job.keys - height + 1) + height - 1;
      for (int next = 0; next < end; next += block) {
        int p = next;
        Tile scores = queries.times(keys.load(p, 0, block, size).transpose());
        if (p + block > first) {
          scores =
              scores.map(
                  (r, c, x) -> p + c < Math.min(first + r, job.keys) ? x : Float.NEGATIVE_INFINITY);
        }
        Tile higher = highest.combine(scores.reduceRows(Head::greater), Head::greater);
        Tile shrink = highest.combine(higher, this::weight);
        Tile weights = scores.combine(higher, this::weight);
        total =
            total.combine(shrink, Head::times).combine(weights.reduceRows(Float::sum), Float::sum);
        sum =
            sum.combine(shrink, Head::times)
                .addProduct(round.apply(weights), values.load(p, 0, block, size));
        highest = higher;
      }
      results.store(top, 0, sum.combine(total.map(x -> 1 / x), Head::times));
    }

    private Tile.Matrix matrix(
        ShortFormat format, short[] array, int tokens, int heads, int which) {
      int stride = heads * job.headSize;
      return format.of(
          array, tokens, job.headSize, batch * (tokens * stride) + which * job.headSize, stride);
    }

    /** Scaled first, a large score would differ from itself once a device fuses the two steps. */
    private float weight(float score, float highest) {
      return (float) Math.exp((score - highest) * job.scale);
    }

    /** It may drop a NaN, which still reaches the result through its own weight. */
    private static float greater(float a, float b) {
      return a > b ? a : b;
    }

    private static float times(float a, float b) {
      return a * b;
    }
  }
}
