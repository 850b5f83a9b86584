package dev.kiln.examples.lessons;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import java.util.Arrays;

/** Arrays of arrays go to the device as they are. The first index should run along a row. */
@About(
    name = "matrix-add",
    summary = "Arrays of arrays",
    unit = "rows",
    small = 37,
    normal = 2000,
    most = 32_000)
public final class MatrixAdd implements Example {
  @Kernel
  static void add(@Index int col, @Index int row, float[][] a, float[][] b, float[][] sum) {
    sum[row][col] = a[row][col] + b[row][col];
  }

  @Override
  public void run(Run run) {
    int rows = run.size();
    int cols = rows + 3;
    float[][] a = new float[rows][];
    float[][] b = new float[rows][];
    Arrays.setAll(a, row -> Plain.randomFloats(cols, row));
    Arrays.setAll(b, row -> Plain.randomFloats(cols, rows + row));
    float[][] sum = new float[rows][cols];

    var launcher = new MatrixAddLauncher(run.device());
    run.time("Kiln, with copies", () -> launcher.add(Range.of(cols, rows), a, b, sum));

    float[][] expected = new float[rows][cols];
    run.time(
        "Parallel Java",
        () ->
            Plain.parallelFor(
                rows,
                row -> {
                  for (int col = 0; col < cols; col++) {
                    expected[row][col] = a[row][col] + b[row][col];
                  }
                }));
    run.check().same("sum", sum, expected);
  }
}
