package dev.kiln.kernels.topk;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Unroll;
import dev.kiln.kernels.base.Ranks;

// Twins: double int long
/** The steps of a selection in which each item works alone. */
final class FloatLists {
  private FloatLists() {}

  /** The winners among the columns themselves. This is the one pass over a long row. */
  @Kernel
  static void firstWinners(
      @Index int i, int columns, int flip, int blocks, float[] x, int[] winners) {
    int start = i / blocks * columns;
    int best = i % blocks;
    var bestRank = Ranks.of(x[start + best]) ^ flip;
    // The counter stays a step behind, so that it cannot overflow near 2^31 columns.
    for (@Unroll(8) int last = i % blocks; last < columns - blocks; last += blocks) {
      int column = last + blocks;
      var rank = Ranks.of(x[start + column]) ^ flip;
      best = rank > bestRank ? column : best;
      bestRank = Math.max(rank, bestRank);
    }
    winners[i] = best;
  }

  @Kernel
  static void winners(
      @Index int i,
      int columns,
      int flip,
      int length,
      int blocks,
      float[] x,
      int[] list,
      int[] winners) {
    int row = i / blocks;
    int best = Integer.MAX_VALUE;
    long bestKey = Long.MIN_VALUE;
    for (@Unroll(8) int place = i % blocks; place < length; place += blocks) {
      int index = list[row * length + place];
      long key = FloatOrder.key(x, row * columns, columns, flip, index);
      boolean better = FloatOrder.before(key, index, bestKey, best);
      best = better ? index : best;
      bestKey = better ? key : bestKey;
    }
    winners[i] = best;
  }

  /**
   * An element's place in a merged run is its own, plus the elements before it in the other run.
   */
  @Kernel
  static void merge(
      @Index int i,
      int columns,
      int k,
      int flip,
      int length,
      int run,
      int kept,
      float[] x,
      int[] runs,
      int[] merged) {
    int row = i / length;
    int number = i % length / run;
    int other = (int) Math.min((long) (number ^ 1) * run, length);
    int index = runs[i];
    long key = FloatOrder.key(x, row * columns, columns, flip, index);
    int low = 0;
    int high = Math.min(run, length - other);
    while (low < high) {
      int middle = (low + high) >>> 1;
      int rival = runs[row * length + other + middle];
      long rivalKey = FloatOrder.key(x, row * columns, columns, flip, rival);
      if (FloatOrder.before(rivalKey, rival, key, index)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    int rank = i % length % run + low;
    if (rank < k) {
      merged[row * kept + number / 2 * (run + Math.min(run, k - run)) + rank] = index;
    }
  }

  @Kernel
  static void gather(@Index int i, int columns, int k, float[] x, int[] indexes, float[] values) {
    values[i] = x[i / k * columns + indexes[i]];
  }
}
