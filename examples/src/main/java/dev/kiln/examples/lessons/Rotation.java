package dev.kiln.examples.lessons;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;

/** Strides reach part of an array. The elements that a kernel does not write keep their values. */
@About(
    name = "rotation",
    summary = "A plane rotation with strides",
    unit = "points",
    small = 333,
    normal = 2_000_000,
    most = 1 << 29)
public final class Rotation implements Example {
  /** BLAS calls this {@code rot}. */
  @Kernel
  static void rotate(
      @Index int i, float[] x, int strideX, float[] y, int strideY, float cos, float sin) {
    float oldX = x[i * strideX];
    float oldY = y[i * strideY];
    x[i * strideX] = cos * oldX + sin * oldY;
    y[i * strideY] = cos * oldY - sin * oldX;
  }

  @Override
  public void run(Run run) {
    int n = run.size();
    float[] x = Plain.randomFloats(2 * n, 1);
    float[] y = Plain.randomFloats(3 * n, 2);
    float cos = 0.8f;
    float sin = 0.6f;

    var launcher = new RotationLauncher(run.device());
    float[][] turned =
        run.time(
            "Kiln, with copies",
            () -> {
              float[][] xy = {x.clone(), y.clone()};
              launcher.rotate(Range.of(n), xy[0], 2, xy[1], 3, cos, sin);
              return xy;
            });

    float[][] expected =
        run.time(
            "Parallel Java",
            () -> {
              float[][] xy = {x.clone(), y.clone()};
              Plain.parallelFor(n, i -> xy[0][2 * i] = cos * x[2 * i] + sin * y[3 * i]);
              Plain.parallelFor(n, i -> xy[1][3 * i] = cos * y[3 * i] - sin * x[2 * i]);
              return xy;
            });
    run.check().same("x and y", turned, expected);
  }
}
