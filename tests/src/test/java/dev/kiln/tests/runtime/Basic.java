package dev.kiln.tests.runtime;

import dev.kiln.Atomics;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Reduce;
import dev.kiln.Specialize;
import dev.kiln.WorkItem;

/** The static kernels that the runtime's tests share, so that each is built once. */
final class Basic {
  static final int[] TABLE = {10, 20, 30, 40};

  record Best(float value, int index) {}

  private Basic() {}

  @Kernel
  static void add(@Index int i, int amount, int[] in, int[] out) {
    out[i] = in[i] + amount;
  }

  @Kernel
  static void twice(@Index int i, int[] a, int[] b) {
    a[i] += 1;
    b[i] *= 10;
  }

  @Kernel
  static void gather(@Index int i, int[] at, int[] in, int[] out) {
    out[i] = in[at[i]];
  }

  @Kernel
  static void lookUp(@Index int i, int[] out) {
    out[i] = TABLE[i];
  }

  /** One item does it all, so that shared rows are no race. */
  @Kernel
  static void bump(@Index int i, int[][] rows, int[] row) {
    for (int[] each : rows) {
      for (int k = 0; k < each.length; k++) {
        each[k]++;
      }
    }
    row[i] *= 10;
  }

  @Kernel
  static void number(@Index int x, @Index int y, @Index int z, int[][][] out) {
    out[z][y][x] = 100 * z + 10 * y + x;
  }

  @Kernel
  static void power(@Index int i, @Specialize int exponent, @Specialize long start, long[] out) {
    long value = start;
    for (int k = 0; k < exponent; k++) {
      value += i;
    }
    out[i] = value;
  }

  @Kernel
  static void groupSums(WorkItem item, @Local int[] scratch, int[] at, int[] in, int[] sums) {
    scratch[item.localId(0)] = in[at[item.globalId(0)]];
    item.barrier();
    if (item.localId(0) == 0) {
      for (int k = 0; k < item.localSize(0); k++) {
        sums[item.groupId(0)] += scratch[k];
      }
    }
  }

  @Kernel(group = {4, 2})
  static void countGroups(WorkItem item, int[] counts) {
    int group = item.groupId(1) * item.groupCount(0) + item.groupId(0);
    Atomics.add(counts, group, item.localId(1) + item.globalId(0));
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static float sum(@Index int i, float[] values) {
    return values[i];
  }

  @Kernel
  @Reduce(combine = "better", identity = "worst")
  static Best best(@Index int i, float[] values) {
    return new Best(values[i], i);
  }

  static Best better(Best a, Best b) {
    return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
  }

  static Best worst() {
    return new Best(Float.NEGATIVE_INFINITY, -1);
  }
}
