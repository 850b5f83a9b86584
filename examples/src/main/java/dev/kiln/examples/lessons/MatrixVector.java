package dev.kiln.examples.lessons;

import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;

/** Copying a matrix costs more than multiplying by it, so keep it on the device between calls. */
@About(
    name = "matrix-vector",
    summary = "A matrix that stays on the device",
    unit = "rows",
    small = 67,
    normal = 4000,
    most = 46_000)
public final class MatrixVector implements Example {
  /** The matrix is stored by columns, so that neighbouring items read neighbouring elements. */
  @Kernel
  static void multiply(@Index int row, int n, float[] matrix, float[] x, float[] y) {
    float sum = 0;
    for (int col = 0; col < n; col++) {
      sum += matrix[col * n + row] * x[col];
    }
    y[row] = sum;
  }

  @Override
  public void run(Run run) {
    int n = run.size();
    float[] matrix = Plain.randomFloats(n * n, 1);
    float[] x = Plain.randomFloats(n, 2);
    float[] y = new float[n];

    var launcher = new MatrixVectorLauncher(run.device());
    Runnable multiply = () -> launcher.multiply(Range.of(n), n, matrix, x, y);
    run.time("Kiln, copying the matrix each time", multiply);
    Kept kept = run.device().keep(matrix);
    try (kept) {
      run.time("Kiln, copying only the vectors", multiply);
    }

    run.check().same("product", y, run.time("Parallel Java", () -> sumOfColumns(n, matrix, x)));
  }

  private static float[] sumOfColumns(int n, float[] matrix, float[] x) {
    float[] y = new float[n];
    int band = 256;
    Plain.parallelFor(
        (n + band - 1) / band,
        b -> {
          for (int col = 0; col < n; col++) {
            for (int row = b * band, end = Math.min(row + band, n); row < end; row++) {
              y[row] += x[col] * matrix[col * n + row];
            }
          }
        });
    return y;
  }
}
