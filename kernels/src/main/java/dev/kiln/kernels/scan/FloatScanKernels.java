package dev.kiln.kernels.scan;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Subgroup;
import dev.kiln.WorkItem;
import dev.kiln.kernels.base.Sizes;

// Twins: double int long
/** The launches of a scan. Those named for chunks are for a CPU. */
final class FloatScanKernels {
  private FloatScanKernels() {}

  @Kernel(group = Tiles.GROUP, math = MathMode.FAST)
  static void sumTiles(WorkItem item, float[] in, float[] sums) {
    Subgroup lanes = item.subgroup();
    int first = item.groupId(0) * Tiles.SIZE + Tiles.first(lanes);
    float[] own = new float[4 * Tiles.QUADS];
    for (int q = 0; q < Tiles.QUADS; q++) {
      FloatQuads.load(in, first + q * 4 * lanes.size(), own, 4 * q);
    }
    float sum = 0;
    for (int i = 0; i < 4 * Tiles.QUADS; i++) {
      sum += own[i];
    }
    float total = item.sum(sum);
    if (item.localId(0) == 0) {
      sums[item.groupId(0)] = total;
    }
  }

  /** One group replaces each sum by that of the tiles before. */
  @Kernel(group = Tiles.GROUP, math = MathMode.FAST)
  static void scanSums(WorkItem item, int tiles, float[] sums) {
    float before = 0;
    for (int tile = 0; tile < tiles; tile++) {
      before = item.shuffle(scanTile(item, tile, before, false, sums, sums), Tiles.GROUP - 1);
    }
  }

  @Kernel(group = Tiles.GROUP, math = MathMode.FAST)
  static void scanTiles(WorkItem item, boolean inclusive, float[] before, float[] in, float[] out) {
    int tile = lastFirst(item);
    scanTile(item, tile, tile < before.length ? before[tile] : 0, inclusive, in, out);
  }

  /** The tiles that were summed last are still in the cache. */
  private static int lastFirst(WorkItem item) {
    return item.groupCount(0) - 1 - item.groupId(0);
  }

  /** Returns the sum up to the end of the item's subgroup. */
  private static float scanTile(
      WorkItem item, int tile, float before, boolean inclusive, float[] in, float[] out) {
    Subgroup lanes = item.subgroup();
    int first = tile * Tiles.SIZE + Tiles.first(lanes);
    float[] own = new float[4 * Tiles.QUADS];
    for (int q = 0; q < Tiles.QUADS; q++) {
      FloatQuads.load(in, first + q * 4 * lanes.size(), own, 4 * q);
    }
    float[] starts = new float[Tiles.QUADS];
    float total = 0;
    for (int q = 0; q < Tiles.QUADS; q++) {
      float sum = 0;
      for (int i = 4 * q; i < 4 * q + 4; i++) {
        float next = sum + own[i];
        own[i] = inclusive ? next : sum;
        sum = next;
      }
      float lower = lanes.exclusiveSum(sum);
      starts[q] = total + lower;
      total += lanes.shuffle(lower + sum, lanes.size() - 1);
    }
    // Each subgroup's total comes after its own lanes, so they get only those of the ones before.
    float start = before + item.exclusiveSum(lanes.lane() == lanes.size() - 1 ? total : 0);
    for (int q = 0; q < Tiles.QUADS; q++) {
      for (int i = 0; i < 4; i++) {
        own[4 * q + i] = start + (starts[q] + own[4 * q + i]);
      }
      FloatQuads.store(out, first + q * 4 * lanes.size(), own, 4 * q);
    }
    return start + total;
  }

  @Kernel(math = MathMode.FAST)
  static void sumChunks(@Index int tile, float[] in, float[] sums) {
    int from = tile * Tiles.SIZE;
    int to = Sizes.end(from, Tiles.SIZE, in.length);
    float sum = 0;
    for (int i = from; i < to; i++) {
      sum += in[i];
    }
    sums[tile] = sum;
  }

  @Kernel(math = MathMode.FAST)
  static void scanChunkSums(@Index int only, float[] sums) {
    scanRun(0, sums.length, 0, false, sums, sums);
  }

  @Kernel(math = MathMode.FAST)
  static void scanChunks(
      @Index int tile, boolean inclusive, float[] before, float[] in, float[] out) {
    int from = tile * Tiles.SIZE;
    int to = Sizes.end(from, Tiles.SIZE, in.length);
    scanRun(from, to, tile < before.length ? before[tile] : 0, inclusive, in, out);
  }

  private static void scanRun(
      int from, int to, float before, boolean inclusive, float[] in, float[] out) {
    float sum = 0;
    for (int i = from; i < to; i++) {
      float next = sum + in[i];
      out[i] = before + (inclusive ? next : sum);
      sum = next;
    }
  }

  @Kernel(group = Tiles.GROUP)
  static void compactTiles(WorkItem item, int[] before, boolean[] keep, float[] in, float[] out) {
    Subgroup lanes = item.subgroup();
    int first =
        item.groupId(0) * Tiles.SIZE + lanes.id() * lanes.size() * 4 * Tiles.QUADS + lanes.lane();
    float[] own = new float[4 * Tiles.QUADS];
    int kept = 0;
    for (int k = 0; k < 4 * Tiles.QUADS; k++) {
      int at = first + k * lanes.size();
      if (at < in.length && at < keep.length) {
        own[k] = in[at];
        kept |= (keep[at] ? 1 : 0) << k;
      }
    }
    int to = before[item.groupId(0)] + lanes.shuffle(item.exclusiveSum(Integer.bitCount(kept)), 0);
    for (int k = 0; k < 4 * Tiles.QUADS; k++) {
      boolean keeps = ((kept >> k) & 1) != 0;
      int keepers = lanes.ballot(keeps);
      int at = to + Integer.bitCount(keepers & ((1 << lanes.lane()) - 1));
      if (keeps && at >= 0 && at < out.length) {
        out[at] = own[k];
      }
      to += Integer.bitCount(keepers);
    }
  }

  @Kernel
  static void compactChunks(
      @Index int tile, int[] before, boolean[] keep, float[] in, float[] out) {
    int from = tile * Tiles.SIZE;
    int to = Sizes.end(from, Tiles.SIZE, in.length);
    int at = before[tile];
    for (int i = from; i < to; i++) {
      if (keep[i]) {
        out[at++] = in[i];
      }
    }
  }
}
