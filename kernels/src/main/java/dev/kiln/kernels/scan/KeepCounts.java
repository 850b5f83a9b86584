package dev.kiln.kernels.scan;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;
import dev.kiln.kernels.base.Sizes;

/** Counts the elements that a compaction keeps in each tile. A last count of 0 follows them. */
final class KeepCounts {
  private KeepCounts() {}

  @Kernel(group = Tiles.GROUP)
  static void ofTiles(WorkItem item, int tiles, boolean[] keep, int[] counts) {
    int tile = item.groupId(0);
    int first = Math.min(tile, tiles - 1) * Tiles.SIZE + item.localId(0);
    int count = 0;
    for (@Unroll int k = 0; k < Tiles.SIZE; k += Tiles.GROUP) {
      count += first + k >= 0 && first + k < keep.length && keep[first + k] ? 1 : 0;
    }
    int total = item.sum(tile < tiles ? count : 0);
    if (item.localId(0) == 0) {
      counts[tile] = total;
    }
  }

  @Kernel
  static void ofChunks(@Index int tile, int tiles, boolean[] keep, int[] counts) {
    int count = 0;
    if (tile < tiles) {
      int from = tile * Tiles.SIZE;
      int to = Sizes.end(from, Tiles.SIZE, keep.length);
      for (int i = from; i < to; i++) {
        count += keep[i] ? 1 : 0;
      }
    }
    counts[tile] = count;
  }

  /** After an exclusive scan, the last count is the sum of all. */
  @Kernel
  static void total(@Index int only, int[] counts, int[] total) {
    total[0] = counts[counts.length - 1];
  }
}
