package dev.kiln.kernels.sort;

import dev.kiln.Kernel;
import dev.kiln.KernelCode;
import dev.kiln.Subgroup;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;

/** Orders a tile's keys by digit. A group has an item for each digit. */
@KernelCode
final class Places {
  static final int GROUP = Keys.DIGITS;
  static final int LANES = 32;

  /** A count of each digit for each subgroup. */
  static final int COUNTS = GROUP / LANES * Keys.DIGITS;

  private Places() {}

  /** A group replaces the counts of its digit by the places at which their keys start. */
  @Kernel(group = Places.GROUP)
  static void start(WorkItem item, int shares, int run, int[] totals, int[] counts) {
    int l = item.localId(0);
    int digit = item.groupId(0);
    int first = Math.min(l * run, shares);
    int end = Math.min(first + run, shares);
    int sum = 0;
    for (int i = first; i < end; i++) {
      sum += counts[digit * shares + i];
    }
    int at = item.sum(l < digit ? totals[l] : 0) + item.exclusiveSum(sum);
    for (int i = first; i < end; i++) {
      int count = counts[digit * shares + i];
      counts[digit * shares + i] = at;
      at += count;
    }
  }

  static void clear(Subgroup lanes, int[] counts) {
    for (@Unroll int digit = 0; digit < Keys.DIGITS; digit += LANES) {
      counts[lanes.id() * Keys.DIGITS + digit + lanes.lane()] = 0;
    }
  }

  /** Counts one key of each lane. Returns how many of its digit the subgroup had before it. */
  static int count(Subgroup lanes, int digit, int[] counts) {
    int alike = -1;
    for (@Unroll int bit = 1; bit < Keys.DIGITS; bit *= 2) {
      int votes = lanes.ballot((digit & bit) != 0);
      alike &= (digit & bit) != 0 ? votes : ~votes;
    }
    int at = lanes.id() * Keys.DIGITS + digit;
    int rank = counts[at] + Integer.bitCount(alike & ((1 << lanes.lane()) - 1));
    lanes.barrier();
    if (alike >>> lanes.lane() == 1) {
      counts[at] = rank + 1;
    }
    lanes.barrier();
    return rank;
  }

  /**
   * Replaces each count by the place in the ordered tile of the first key that it counted.
   *
   * @param next where the item's digit goes on in the output
   * @param moves gets, for each digit, what turns a place in the tile into one in the output
   */
  static void place(WorkItem item, int next, int[] counts, int[] moves) {
    int digit = item.localId(0);
    int[] before = new int[GROUP / LANES];
    int total = 0;
    for (int s = 0; s < GROUP / LANES; s++) {
      before[s] = total;
      total += counts[s * Keys.DIGITS + digit];
    }
    int start = item.exclusiveSum(total);
    for (int s = 0; s < GROUP / LANES; s++) {
      counts[s * Keys.DIGITS + digit] = start + before[s];
    }
    moves[digit] = next - start;
  }
}
