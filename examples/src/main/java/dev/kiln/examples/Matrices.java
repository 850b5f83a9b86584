package dev.kiln.examples;

import dev.kiln.Index;
import dev.kiln.Kernel;

/** Square matrices, stored row after row. */
final class Matrices {
  private Matrices() {}

  @Kernel
  static void multiply(@Index int col, @Index int row, int n, float[] a, float[] b, float[] c) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * b[k * n + col];
    }
    c[row * n + col] = sum;
  }
}
