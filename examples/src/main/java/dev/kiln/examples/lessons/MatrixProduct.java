package dev.kiln.examples.lessons;

import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;

/**
 * A group of work-items shares local memory. Each item fetches one element of a tile, and after the
 * barrier all of them use the whole tile. For real work, the library's {@code Blas.gemm} is faster.
 */
@About(
    name = "matrix-product",
    summary = "Tiles in local memory, and barriers",
    unit = "rows",
    small = 45,
    normal = 1000,
    most = 32_000)
public final class MatrixProduct implements Example {
  private static final int TILE = 16;

  @Kernel(group = {TILE, TILE})
  static void multiply(
      WorkItem item,
      @Local({TILE, TILE}) float[][] tileA,
      @Local({TILE, TILE}) float[][] tileB,
      int n,
      float[] a,
      float[] b,
      float[] c) {
    int x = item.localId(0);
    int y = item.localId(1);
    int col = item.globalId(0);
    int row = item.globalId(1);
    float sum = 0;
    for (int from = 0; from < n; from += TILE) {
      tileA[y][x] = row < n && from + x < n ? a[row * n + from + x] : 0;
      tileB[y][x] = col < n && from + y < n ? b[(from + y) * n + col] : 0;
      item.barrier();
      for (int k = 0; k < TILE; k++) {
        sum += tileA[y][k] * tileB[k][x];
      }
      item.barrier();
    }
    if (row < n && col < n) {
      c[row * n + col] = sum;
    }
  }

  @Override
  public void run(Run run) {
    int n = run.size();
    float[] a = Plain.randomFloats(n * n, 1);
    float[] b = Plain.randomFloats(n * n, 2);
    float[] c = new float[n * n];

    // Every item must reach the barriers, so the range is whole groups and the kernel guards.
    int side = (n + TILE - 1) / TILE * TILE;
    var launcher = new MatrixProductLauncher(run.device());
    run.time("Kiln, with copies", () -> launcher.multiply(Range.of(side, side), n, a, b, c));

    run.check().same("product", c, run.time("Parallel Java", () -> byRows(n, a, b)));
  }

  private static float[] byRows(int n, float[] a, float[] b) {
    float[] c = new float[n * n];
    Plain.parallelFor(
        n,
        row -> {
          for (int k = 0; k < n; k++) {
            float factor = a[row * n + k];
            for (int col = 0; col < n; col++) {
              c[row * n + col] += factor * b[k * n + col];
            }
          }
        });
    return c;
  }
}
