package dev.kiln.aparapi;

import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import java.util.stream.IntStream;

/**
 * A range as the compiled kernel needs it. In Aparapi, any kernel takes a range of any rank.
 *
 * @param repeats how many launches make a pass: one for each index in the dimensions that the
 *     kernel never asks about, since it cannot tell those apart
 */
record FittedRange(Range range, long repeats) {
  /** Aparapi's limit for a range that has no device, unless the host has over 16 cores. */
  private static final int LARGEST_GROUP = 256;

  static FittedRange of(Range given, boolean empty, KernelSpec kernel, Device device) {
    int rank = kernel.grouped() ? given.rank() : Math.max(1, kernel.rank());
    int[] size = IntStream.range(0, rank).map(given::size).toArray();
    if (empty || given.count() == 0) {
      size[0] = 0;
    }
    int[] group = {};
    if (kernel.grouped() && given.hasGroup()) {
      group = IntStream.range(0, rank).map(given::group).toArray();
    } else if (kernel.grouped() && kernel.group().isEmpty()) {
      group = largestGroup(given, Math.min(LARGEST_GROUP, device.maxGroupSize()));
    }
    Range range = Ranges.of(size, group, IntStream.range(0, rank).map(given::offset).toArray());
    return new FittedRange(range, size[0] == 0 ? 1 : given.count() / range.count());
  }

  /** Aparapi's rule: the most items that divide the range, and then the shortest sides. */
  private static int[] largestGroup(Range range, int limit) {
    int[] best = {1, 1, 1};
    int[] heights = divisors(range.size(1), limit);
    int[] depths = divisors(range.size(2), limit);
    for (int x : divisors(range.size(0), limit)) {
      for (int y : heights) {
        for (int z : depths) {
          int gain = x * y * z - best[0] * best[1] * best[2];
          boolean rounder = x + y + z < best[0] + best[1] + best[2];
          if (x * y * z <= limit && (gain > 0 || (gain == 0 && rounder))) {
            best = new int[] {x, y, z};
          }
        }
      }
    }
    return best;
  }

  private static int[] divisors(int size, int limit) {
    return IntStream.rangeClosed(1, Math.min(size, limit)).filter(d -> size % d == 0).toArray();
  }
}
