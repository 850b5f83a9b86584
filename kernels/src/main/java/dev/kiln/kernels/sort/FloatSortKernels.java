package dev.kiln.kernels.sort;

import dev.kiln.Atomics;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Specialize;
import dev.kiln.Subgroup;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;
import dev.kiln.kernels.base.Sizes;

// Twins: double int long
/**
 * The launches of one pass. The counts hold, for each digit, one number for each share of the keys.
 * A tile has {@code each} keys for each item of a group. Those named for chunks are for a CPU.
 */
final class FloatSortKernels {
  private FloatSortKernels() {}

  /** Also notes, for each tile and digit, how many such keys its share has in earlier tiles. */
  @Kernel(group = Places.GROUP)
  static void count(
      WorkItem item,
      @Local(Keys.DIGITS) int[] own,
      @Specialize int each,
      int shift,
      int tiles,
      int share,
      float[] keys,
      int[] counts,
      int[] earlier,
      int[] totals) {
    int size = each * Places.GROUP;
    int l = item.localId(0);
    own[l] = 0;
    // The shares that the pass before wrote last, and those that the next launch reads first, are
    // in the cache.
    int group = item.groupCount(0) - 1 - item.groupId(0);
    int end = Math.min((group + 1) * share, tiles);
    for (int tile = group * share; tile < end; tile++) {
      float[] held = new float[each];
      for (int k = 0; k < each; k++) {
        held[k] = keys[Math.min(tile * size + k * Places.GROUP + l, keys.length - 1)];
      }
      earlier[tile * Keys.DIGITS + l] = own[l];
      item.barrier();
      for (int k = 0; k < each; k++) {
        if (tile * size + k * Places.GROUP + l < keys.length) {
          Atomics.add(own, Keys.digit(held[k], shift) & (Keys.DIGITS - 1), 1);
        }
      }
      item.barrier();
    }
    counts[l * item.groupCount(0) + group] = own[l];
    Atomics.add(totals, l, own[l]);
  }

  /**
   * A group moves one tile. Neighbouring tiles then run together, and fill whole lines of the
   * cache.
   */
  @Kernel(group = Places.GROUP, subgroup = Places.LANES)
  static void move(
      WorkItem item,
      @Local(Places.COUNTS) int[] counts,
      @Local(Keys.DIGITS) int[] moves,
      @Local float[] ordered,
      @Local int[] orderedValues,
      @Specialize int each,
      @Specialize boolean paired,
      @Specialize boolean staged,
      int shift,
      int shares,
      int share,
      int[] starts,
      int[] earlier,
      float[] from,
      float[] to,
      int[] fromValues,
      int[] toValues) {
    int size = each * Places.GROUP;
    Subgroup lanes = item.subgroup();
    int l = item.localId(0);
    int tile = item.groupId(0);
    int next =
        starts[l * shares + Math.max(0, Math.min(tile / Math.max(share, 1), shares - 1))]
            + earlier[tile * Keys.DIGITS + l];
    int first = tile * size + lanes.id() * Places.LANES * each + lanes.lane();
    float[] keys = new float[each];
    for (int k = 0; k < each; k++) {
      int at = first + k * Places.LANES;
      keys[k] = at < from.length ? from[at] : Keys.last(keys[k]);
    }
    Places.clear(lanes, counts);
    lanes.barrier();
    int[] ranks = new int[each];
    for (int k = 0; k < each; k++) {
      ranks[k] = Places.count(lanes, Keys.digit(keys[k], shift) & (Keys.DIGITS - 1), counts);
    }
    item.barrier();
    Places.place(item, next, counts, moves);
    item.barrier();
    for (int k = 0; k < each; k++) {
      int digit = Keys.digit(keys[k], shift) & (Keys.DIGITS - 1);
      ranks[k] += counts[lanes.id() * Keys.DIGITS + digit];
      ordered[ranks[k] & (size - 1)] = keys[k];
    }
    if (paired) {
      int[] values = new int[each];
      for (int k = 0; k < each; k++) {
        values[k] = fromValues[Math.min(first + k * Places.LANES, from.length - 1)];
      }
      for (int k = 0; k < each; k++) {
        int at = moves[Keys.digit(keys[k], shift) & (Keys.DIGITS - 1)] + ranks[k];
        if (staged) {
          orderedValues[ranks[k] & (size - 1)] = values[k];
        } else if (at >= 0 && at < to.length) {
          toValues[at] = values[k];
        }
      }
    }
    item.barrier();
    for (@Unroll int k = 0; k < each; k++) {
      int rank = (k * Places.GROUP + l) & (size - 1);
      float key = ordered[rank];
      // The masks change nothing, but let Kiln drop its checks.
      int at = moves[Keys.digit(key, shift) & (Keys.DIGITS - 1)] + (rank & 0xFFFF);
      // The keys that fill up the last tile come after all others, and so fall off the end.
      if (at >= 0 && at < to.length) {
        to[at] = key;
        if (staged) {
          toValues[at] = orderedValues[rank];
        }
      }
    }
  }

  @Kernel
  static void countChunks(
      @Index int chunk, int chunks, int size, int shift, float[] keys, int[] counts) {
    int[] own = new int[Keys.DIGITS];
    int from = chunk * size;
    int end = Sizes.end(from, size, keys.length);
    for (int i = from; i < end; i++) {
      own[Keys.digit(keys[i], shift) & (Keys.DIGITS - 1)]++;
    }
    for (int digit = 0; digit < Keys.DIGITS; digit++) {
      counts[digit * chunks + chunk] = own[digit];
    }
  }

  @Kernel
  static void moveChunks(
      @Index int chunk,
      int chunks,
      int size,
      boolean paired,
      int shift,
      int[] starts,
      float[] from,
      float[] to,
      int[] fromValues,
      int[] toValues) {
    int[] next = new int[Keys.DIGITS];
    for (int digit = 0; digit < Keys.DIGITS; digit++) {
      next[digit] = starts[digit * chunks + chunk];
    }
    int first = chunk * size;
    int end = Sizes.end(first, size, from.length);
    for (int i = first; i < end; i++) {
      int at = next[Keys.digit(from[i], shift) & (Keys.DIGITS - 1)]++;
      to[at] = from[i];
      if (paired) {
        toValues[at] = fromValues[i];
      }
    }
  }
}
