package dev.kiln.kernels.histogram;

import dev.kiln.Atomics;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Sizes;

// Twins: double int
/**
 * The histogram of {@code float}. Each group counts its chunk in local memory, and adds that to the
 * result. With more bins than fit there, few values meet in one, so they go straight to the result.
 */
public final class FloatCounter implements Counter<float[]> {
  private static final int GROUP = 256;

  /** The values that an item loads before it counts them. */
  private static final int BATCH = 8;

  private static final int GROUPS_PER_UNIT = 16;

  /** More local memory than this would leave a GPU too few groups at a time. */
  private static final int GPU_BYTES = 32 << 10;

  private static final int CPU_BYTES = 1 << 20;

  @Override
  public Event count(
      Context context,
      DeviceArray<float[]> x,
      double low,
      double high,
      DeviceArray<int[]> counts,
      Event[] after) {
    int count = counts.length();
    FloatBins bins = FloatBins.of(low, high, count);
    var kernels = new FloatCounterLauncher(context.device()).on(context.queue());
    long room =
        Math.min(context.device().localMemory() - 1024, context.gpu() ? GPU_BYTES : CPU_BYTES);
    Event cleared = context.queue().fillAsync(counts, 0, after);
    if (count > room / Integer.BYTES) {
      return kernels.directAsync(Range.of(x.length()), bins, x, counts, cleared);
    }
    // A chunk is long enough to be worth its own counts, and short enough to balance the load.
    int tasks = context.device().computeUnits() * (context.gpu() ? GROUPS_PER_UNIT : 4);
    int least = Math.max(16 * count, Sizes.divideUp(x.length(), tasks));
    int chunk = Sizes.divideUp(least, GROUP * BATCH) * GROUP * BATCH;
    int chunks = Sizes.divideUp(x.length(), chunk);
    if (context.gpu() && x.length() > Integer.MAX_VALUE - chunk) {
      // A group's indexes run past the end before they are clamped, and must not overflow there.
      kernels.groupsAsync(
          Sizes.groups(1, GROUP), count, bins, chunk, x.slice(0, chunk), counts, cleared);
      DeviceArray<float[]> rest = x.slice(chunk, x.length() - chunk);
      return kernels.groupsAsync(Sizes.groups(chunks - 1, GROUP), count, bins, chunk, rest, counts);
    }
    return context.gpu()
        ? kernels.groupsAsync(Sizes.groups(chunks, GROUP), count, bins, chunk, x, counts, cleared)
        : kernels.itemsAsync(Sizes.chunks(chunks), count, bins, chunk, x, counts, cleared);
  }

  @Kernel(group = GROUP)
  static void groups(
      WorkItem item, @Local int[] own, FloatBins bins, int chunk, float[] x, int[] counts) {
    int self = item.localId(0);
    clear(own, self, GROUP);
    item.barrier();
    int from = item.groupId(0) * chunk;
    int length = Math.min(chunk, x.length - from);
    float[] values = new float[BATCH];
    for (int at = self; at < length; at += GROUP * BATCH) {
      for (int i = 0; i < BATCH; i++) {
        values[i] = x[Math.min(from + at + i * GROUP, x.length - 1)];
      }
      for (int i = 0; i < BATCH; i++) {
        int bin = bins.indexOf(values[i]);
        if (at + i * GROUP < length && bin >= 0 && bin < own.length) {
          Atomics.add(own, bin, 1);
        }
      }
    }
    item.barrier();
    publish(own, self, GROUP, counts);
  }

  /** Groups of one item, which needs no atomics for its own counts. */
  @Kernel(group = 1)
  static void items(
      WorkItem item, @Local int[] own, FloatBins bins, int chunk, float[] x, int[] counts) {
    clear(own, 0, 1);
    int from = item.groupId(0) * chunk;
    int to = Sizes.end(from, chunk, x.length);
    for (int i = from; i < to; i++) {
      int bin = bins.indexOf(x[i]);
      if (bin >= 0 && bin < own.length) {
        own[bin]++;
      }
    }
    publish(own, 0, 1, counts);
  }

  @Kernel
  static void direct(@Index int i, FloatBins bins, float[] x, int[] counts) {
    int bin = bins.indexOf(x[i]);
    if (bin >= 0 && bin < counts.length) {
      Atomics.add(counts, bin, 1);
    }
  }

  private static void clear(int[] own, int first, int step) {
    for (int bin = first; bin < own.length; bin += step) {
      own[bin] = 0;
    }
  }

  private static void publish(int[] own, int first, int step, int[] counts) {
    for (int bin = first; bin < own.length; bin += step) {
      if (own[bin] != 0) {
        Atomics.add(counts, bin, own[bin]);
      }
    }
  }
}
