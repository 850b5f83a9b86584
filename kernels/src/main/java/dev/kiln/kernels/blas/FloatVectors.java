package dev.kiln.kernels.blas;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Reduce;

// Twins: double
/**
 * Element-wise kernels and dot products. Those without strides exist because the compiler gives
 * them four elements to a work-item.
 */
final class FloatVectors {
  private FloatVectors() {}

  @Kernel
  static void axpy(@Index int i, float alpha, float[] x, float[] y) {
    y[i] += alpha * x[i];
  }

  @Kernel
  static void axpyStrided(
      @Index int i,
      float alpha,
      float[] x,
      int xFirst,
      int xStride,
      float[] y,
      int yFirst,
      int yStride) {
    y[yFirst + i * yStride] += alpha * x[xFirst + i * xStride];
  }

  @Kernel
  static void scal(@Index int i, float alpha, float[] x) {
    x[i] *= alpha;
  }

  @Kernel
  static void scalStrided(@Index int i, float alpha, float[] x, int stride) {
    x[i * stride] *= alpha;
  }

  @Kernel
  static void rot(
      @Index int i,
      float c,
      float s,
      float[] x,
      int xFirst,
      int xStride,
      float[] y,
      int yFirst,
      int yStride) {
    float u = x[xFirst + i * xStride];
    float v = y[yFirst + i * yStride];
    x[xFirst + i * xStride] = c * u + s * v;
    y[yFirst + i * yStride] = c * v - s * u;
  }

  @Kernel(math = MathMode.FAST)
  @Reduce(Reduce.Op.SUM)
  static float dot(@Index int i, float[] x, float[] y) {
    return x[i] * y[i];
  }

  @Kernel(math = MathMode.FAST)
  @Reduce(Reduce.Op.SUM)
  static float dotStrided(
      @Index int i, float[] x, int xFirst, int xStride, float[] y, int yFirst, int yStride) {
    return x[xFirst + i * xStride] * y[yFirst + i * yStride];
  }
}
