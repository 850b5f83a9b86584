package dev.kiln.benchmarks.jobs;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.aparapi.AparapiMatmul;
import dev.kiln.benchmarks.measure.Data;
import java.util.List;
import java.util.function.Supplier;

/** Multiplies square matrices, one element for each work-item. */
public final class Matmul extends SquareJob {
  private final float[] a;
  private final float[] b;

  /** Makes matrices of n x n. */
  public Matmul(int n) {
    super("matmul", n);
    a = Data.floats(n * n, 1);
    b = Data.floats(n * n, 2);
  }

  @Kernel
  static void matmul(@Index int col, @Index int row, int n, float[] a, float[] b, float[] c) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * b[k * n + col];
    }
    c[row * n + col] = sum;
  }

  @Override
  public List<Object> inputs() {
    return List.of(n, a, b);
  }

  @Override
  public Supplier<Event> kiln(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new MatmulLauncher(uploads.device());
    Range range = range();
    var aCopy = uploads.of(a);
    var bCopy = uploads.of(b);
    return () -> launcher.matmulAsync(range, n, aCopy, bCopy, out);
  }

  @Override
  public AparapiKernel aparapi(float[] out) {
    return new AparapiMatmul(n, a, b, out);
  }

  @Override
  void item(int x, int y, float[] out) {
    matmul(x, y, n, a, b, out);
  }

  @Override
  void row(int y, float[] out) {
    for (int x = 0; x < n; x++) {
      matmul(x, y, n, a, b, out);
    }
  }
}
