package dev.kiln.benchmarks.suites;

import dev.kiln.Index;
import dev.kiln.Kernel;

/** Ten short kernels, as the layers of a model are. The last three can fault. */
final class Layers {
  private Layers() {}

  @Kernel
  static void add(@Index int i, int[] x, int[] y, int[] out) {
    out[i] = x[i] + y[i];
  }

  @Kernel
  static void scale(@Index int i, int a, int[] x, int[] out) {
    out[i] = a * x[i];
  }

  @Kernel
  static void accumulate(@Index int i, int a, int[] x, int[] out) {
    out[i] += a * x[i];
  }

  @Kernel
  static void gate(@Index int i, int[] x, int[] y, int[] out) {
    out[i] = Math.max(x[i], 0) * y[i] + 1;
  }

  @Kernel
  static void rotate(@Index int i, int a, int[] x, int[] out) {
    out[i] = Integer.rotateLeft(x[i], a);
  }

  @Kernel
  static void smooth(@Index int i, int n, int[] x, int[] out) {
    out[i] = x[Math.max(i - 1, 0)] + 2 * x[i] + x[Math.min(i + 1, n - 1)];
  }

  @Kernel
  static void mirror(@Index int i, int n, int[] x, int[] out) {
    out[i] = x[n - 1 - i];
  }

  @Kernel
  static void embed(@Index int i, int[] at, int[] x, int[] out) {
    out[i] = x[at[i]];
  }

  @Kernel
  static void route(@Index int i, int[] at, int[] x, int[] y, int[] out) {
    out[i] = x[at[i]] ^ y[i];
  }

  @Kernel
  static void divide(@Index int i, int[] at, int[] x, int[] out) {
    out[i] += x[i] / (at[i] + 1);
  }
}
