package dev.kiln.benchmarks.suites;

import dev.kiln.Index;
import dev.kiln.Kernel;

/** Kernels that need what some devices lack. */
final class Emulated {
  private Emulated() {}

  @Kernel
  static void normalise(@Index int i, float[] x, float[] out) {
    out[i] = x[i] / (float) Math.sqrt(x[i] * x[i] + 1);
  }

  @Kernel
  static void floatSine(@Index int i, float[] x, float[] out) {
    out[i] = (float) Math.sin(x[i]);
  }

  @Kernel
  static void saxpy(@Index int i, double a, double[] x, double[] y) {
    y[i] += a * x[i];
  }

  @Kernel
  static void matmul(@Index int col, @Index int row, int n, double[] a, double[] c) {
    double sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * a[k * n + col];
    }
    c[row * n + col] = sum;
  }

  @Kernel
  static void sine(@Index int i, double[] x, double[] out) {
    out[i] = Math.sin(x[i]);
  }

  @Kernel
  static void histogram(@Index int i, float[] x, long[] sums) {
    sums[Float.floatToRawIntBits(x[i]) >> 4 & 0xFFF] += i;
  }

  @Kernel
  static void total(@Index int i, double[] x, double[] total) {
    total[0] += x[i];
  }
}
