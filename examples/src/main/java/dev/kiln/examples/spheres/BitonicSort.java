package dev.kiln.examples.spheres;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.WorkItem;

/**
 * A sorting network: a fixed pattern of exchanges, so every item has the same work. Exchanges
 * within a tile are made in local memory. For real work, the library's {@code Sort} is faster.
 */
final class BitonicSort {
  private static final int GROUP = 256;
  private static final int TILE = 2 * GROUP;

  private final BitonicSortLauncher launcher;

  BitonicSort(Device device) {
    launcher = new BitonicSortLauncher(device);
  }

  /** The network needs a power of two, and at least one tile. */
  static int paddedLength(int n) {
    return Integer.highestOneBit(2 * Math.max(n, TILE) - 1);
  }

  void sortAsync(DeviceArray<long[]> keys) {
    Range pairs = Range.of(keys.length() / 2);
    launcher.mergeInTilesAsync(pairs, 2, TILE, keys);
    for (int run = 2 * TILE; run <= keys.length(); run *= 2) {
      for (int stride = run / 2; stride >= TILE; stride /= 2) {
        launcher.mergeAcrossTilesAsync(pairs, run, stride, keys);
      }
      launcher.mergeInTilesAsync(pairs, run, run, keys);
    }
  }

  @Kernel
  static void mergeAcrossTiles(@Index int pair, int run, int stride, long[] keys) {
    int low = lowerOf(pair, stride);
    order(keys, low, low + stride, (low & run) == 0);
  }

  @Kernel(group = GROUP)
  static void mergeInTiles(
      WorkItem item, @Local(TILE) long[] tile, int firstRun, int lastRun, long[] keys) {
    int pair = item.localId(0);
    int base = item.groupId(0) * TILE;
    tile[pair] = keys[base + pair];
    tile[pair + GROUP] = keys[base + pair + GROUP];
    for (int run = firstRun; run <= lastRun; run *= 2) {
      for (int stride = Math.min(run, TILE) / 2; stride > 0; stride /= 2) {
        item.barrier();
        int low = lowerOf(pair, stride);
        order(tile, low, low + stride, ((base + low) & run) == 0);
      }
    }
    item.barrier();
    keys[base + pair] = tile[pair];
    keys[base + pair + GROUP] = tile[pair + GROUP];
  }

  /** The pair's number, with a zero bit put in at the stride. */
  private static int lowerOf(int pair, int stride) {
    return 2 * pair - (pair & (stride - 1));
  }

  private static void order(long[] keys, int low, int high, boolean ascending) {
    long a = keys[low];
    long b = keys[high];
    if ((a > b) == ascending) {
      keys[low] = b;
      keys[high] = a;
    }
  }
}
