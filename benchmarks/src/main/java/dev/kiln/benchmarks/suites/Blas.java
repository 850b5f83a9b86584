package dev.kiln.benchmarks.suites;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Reduce;

/** One-line kernels, as a user would write them. */
final class Blas {
  private Blas() {}

  @Kernel
  static void saxpy(@Index int i, float a, float[] x, float[] y) {
    y[i] += a * x[i];
  }

  @Kernel
  static void multiply(@Index int i, float[] x, float[] y, float[] z) {
    z[i] = x[i] * y[i];
  }

  @Kernel
  static void gather(@Index int i, int[] from, float[] x, float[] y) {
    y[i] = x[from[i]];
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static float sum(@Index int i, float[] x) {
    return x[i];
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static float dot(@Index int i, float[] x, float[] y) {
    return x[i] * y[i];
  }
}
