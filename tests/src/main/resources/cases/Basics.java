package cases;

import dev.kiln.tests.differential.Case;
import dev.kiln.*;

/** The everyday shapes of a kernel. */
class Basics {
  @Kernel static void saxpy(@Index int i, float a, float[] x, float[] y) { y[i] += a * x[i]; }

  @Kernel static void add(@Index int i, double[] a, double[] b, double[] out) { out[i] = a[i] + b[i]; }

  @Kernel static void flag(@Index int i, boolean negate, int[] a) { a[i] = negate ? -a[i] : a[i] + 1; }

  @Kernel static void everyThird(@Index int i, int[] out) { if (i % 3 == 0) out[i] = i; }

  @Kernel static void stencil(@Index int x, @Index int y, int w, int h, float[] in, float[] out) {
    if (x == 0 || y == 0 || x == w - 1 || y == h - 1) return;
    int i = y * w + x;
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
  }

  @Kernel static void gram(@Index int x, @Index int y, int w, int h, float[] unit, float[] out) {
    float sum = 0;
    for (int k = 0; k < h; k++) sum += unit[k * w + x] * unit[k * w + y];
    out[y * w + x] = sum;
  }

  private static float square(float v) { return v * v; }

  @Kernel static void length(@Index int i, float[] x, float[] y, float[] out) {
    out[i] = (float) Math.sqrt(square(x[i]) + square(y[i]));
  }

  @Kernel static void histogram(@Index int i, int[] small, int[] count) { Atomics.add(count, small[i], 1); }

  @Case(group = 64)
  @Kernel static void sums(WorkItem item, @Local(64) int[] scratch, int[] x, int[] partial) {
    int l = item.localId(0);
    scratch[l] = x[item.globalId(0)];
    for (int step = 32; step > 0; step /= 2) {
      item.barrier();
      if (l < step) scratch[l] += scratch[l + step];
    }
    if (l == 0) partial[item.groupId(0)] = scratch[0];
  }

  @Case(faults = true)
  @Kernel static void pastTheEnd(@Index int i, float[] a, float[] out) { out[i] = a[i + 1]; }
}
