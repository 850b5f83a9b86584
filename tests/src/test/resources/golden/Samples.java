package golden;

import dev.kiln.*;
import dev.kiln.math.Float4;

public class Samples {
  public record Best(float value, int index) {}

  @Kernel
  static void saxpy(@Index int i, float a, float[] x, float[] y) {
    y[i] += a * x[i];
  }

  @Kernel
  static void stencil(@Index int x, @Index int y, int w, int h, float[] in, float[] out) {
    if (x == 0 || y == 0 || x == w - 1 || y == h - 1) return;
    int i = y * w + x;
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
  }

  @Kernel
  static void spmv(@Index int row, int[] start, int[] column, float[] value, float[] x, float[] y) {
    float sum = 0;
    for (int k = start[row]; k < start[row + 1]; k++) sum += value[k] * x[column[k]];
    y[row] = sum;
  }

  @Kernel(group = 256)
  static void histogram(WorkItem item, @Local(256) int[] bins, int n, int[] key, int[] count) {
    int l = item.localId(0);
    bins[l] = 0;
    item.barrier();
    for (int i = item.globalId(0); i < n; i += item.globalSize(0)) Atomics.add(bins, key[i], 1);
    item.barrier();
    Atomics.add(count, l, bins[l]);
  }

  static float square(float v) {
    return v * v;
  }

  @Kernel(math = MathMode.FAST)
  static void lengths(@Index int i, float[] points, float[] out) {
    Float4 p = Float4.load(points, 4 * i);
    out[i] = (float) Math.sqrt(square(p.x()) + square(p.y()) + square(p.z()));
  }

  static Best better(Best a, Best b) {
    return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
  }

  static Best none() {
    return new Best(Float.NEGATIVE_INFINITY, Integer.MAX_VALUE);
  }

  @Kernel
  @Reduce(combine = "better", identity = "none")
  static Best argMax(@Index int i, float[] x) {
    return new Best(x[i], i);
  }
}
