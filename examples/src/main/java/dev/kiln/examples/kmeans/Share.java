package dev.kiln.examples.kmeans;

import dev.kiln.Atomics;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.Specialize;
import dev.kiln.WorkItem;
import java.util.Arrays;
import java.util.List;

/**
 * One device's part of the points. A round labels each with its nearest centre, and adds it to that
 * centre's row of sums: a total for each dimension, and then a count.
 */
final class Share implements AutoCloseable {
  private static final int GROUP = 256;

  private final Device device;
  private final int k;
  private final int dimensions;
  private final DeviceArray<float[]> points;
  private final DeviceArray<int[]> labels;
  private final DeviceArray<float[]> centres;
  private final DeviceArray<long[]> sums;

  Share(Device device, Points all, Range part, int k) {
    this.device = device;
    this.k = k;
    dimensions = all.dimensions;
    int from = part.offset(0) * dimensions;
    points =
        device.upload(Arrays.copyOfRange(all.coordinates, from, from + part.size(0) * dimensions));
    labels = device.allocate(int[].class, part.size(0));
    centres = device.allocate(float[].class, k * dimensions);
    sums = device.allocate(long[].class, k * (dimensions + 1));
  }

  /** Half is left free, so that a compute unit has room for more than one group. */
  static boolean fitsLocalMemory(Device device, int k, int dimensions) {
    return (long) Long.BYTES * k * (dimensions + 1) <= device.localMemory() / 2;
  }

  long[] round(float[] newCentres) {
    var launcher = new ShareLauncher(device);
    centres.upload(newCentres);
    sums.fill(0);
    if (fitsLocalMemory(device, k, dimensions)) {
      int groups = Math.min(8 * device.computeUnits(), labels.length() / GROUP + 1);
      launcher.assignByGroupAsync(
          Range.of(groups * GROUP), sums.length(), k, dimensions, points, centres, labels, sums);
    } else {
      launcher.assignAsync(Range.of(labels.length()), k, dimensions, points, centres, labels, sums);
    }
    return sums.download();
  }

  int[] labels() {
    return labels.download();
  }

  @Kernel
  static void assign(
      @Index int i,
      int k,
      @Specialize int dimensions,
      float[] points,
      float[] centres,
      int[] labels,
      long[] sums) {
    int nearest = 0;
    float least = Float.MAX_VALUE;
    for (int c = 0; c < k; c++) {
      float squared = 0;
      for (int d = 0; d < dimensions; d++) {
        float gap = points[i * dimensions + d] - centres[c * dimensions + d];
        squared += gap * gap;
      }
      if (squared < least) {
        least = squared;
        nearest = c;
      }
    }
    labels[i] = nearest;
    int row = nearest * (dimensions + 1);
    for (int d = 0; d < dimensions; d++) {
      Atomics.add(sums, row + d, (long) (points[i * dimensions + d] * Points.GRID));
    }
    Atomics.add(sums, row + dimensions, 1L);
  }

  /** A kernel is also a method. Here it adds to the group's sums, for which few items compete. */
  @Kernel(group = GROUP)
  static void assignByGroup(
      WorkItem item,
      @Local long[] groupSums,
      int k,
      @Specialize int dimensions,
      float[] points,
      float[] centres,
      int[] labels,
      long[] sums) {
    for (int s = item.localId(0); s < sums.length; s += GROUP) {
      groupSums[s] = 0;
    }
    item.barrier();
    for (int i = item.globalId(0); i < labels.length; i += item.globalSize(0)) {
      assign(i, k, dimensions, points, centres, labels, groupSums);
    }
    item.barrier();
    for (int s = item.localId(0); s < sums.length; s += GROUP) {
      Atomics.add(sums, s, groupSums[s]);
    }
  }

  @Override
  public void close() {
    List.of(points, labels, centres, sums).forEach(DeviceArray::close);
  }
}
