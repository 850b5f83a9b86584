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
    float[] javaX = x.clone();
    float[] javaY = y.clone();

    var launcher = new RotationLauncher(run.device());
    Runnable withKiln = () -> launcher.rotate(Range.of(n), x, 2, y, 3, 0.8f, 0.6f);
    Runnable withJava =
        () ->
            Plain.parallelFor(
                n,
                i -> {
                  float turnedX = 0.8f * javaX[2 * i] + 0.6f * javaY[3 * i];
                  javaY[3 * i] = 0.8f * javaY[3 * i] - 0.6f * javaX[2 * i];
                  javaX[2 * i] = turnedX;
                });
    withKiln.run();
    withJava.run();
    run.check().same("x", x, javaX);
    run.check().same("y", y, javaY);

    run.time("Kiln, with copies", withKiln);
    run.time("Parallel Java", withJava);
  }
}
