package dev.kiln.examples.lessons;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import dev.kiln.math.Float2;
import dev.kiln.math.FloatMath;

/**
 * {@code sincos} gives the device's own sine and cosine for about the price of one. They can differ
 * from Java's by a few ulps, where {@code Math.sin} stays within one.
 */
@About(
    name = "polar",
    summary = "Polar to rectangular, with sincos",
    unit = "points",
    small = 501,
    normal = 4_000_000,
    most = 1 << 29)
public final class Polar implements Example {
  @Kernel
  static void toRectangular(@Index int i, float[] radius, float[] turns, float[] xy) {
    Float2 sinCos = FloatMath.sincos(2 * (float) Math.PI * turns[i]);
    new Float2(sinCos.y(), sinCos.x()).mul(radius[i]).store(xy, 2 * i);
  }

  @Override
  public void run(Run run) {
    int n = run.size();
    float[] radius = Plain.randomFloats(n, 1);
    float[] turns = Plain.randomFloats(n, 2);
    float[] xy = new float[2 * n];

    var launcher = new PolarLauncher(run.device());
    run.time("Kiln, with copies", () -> launcher.toRectangular(Range.of(n), radius, turns, xy));

    float[] expected = new float[2 * n];
    run.time(
        "Parallel Java",
        () ->
            Plain.parallelFor(
                n,
                i -> {
                  expected[2 * i] = (float) (radius[i] * Math.cos(2 * Math.PI * turns[i]));
                  expected[2 * i + 1] = (float) (radius[i] * Math.sin(2 * Math.PI * turns[i]));
                }));
    run.check().close("x and y", xy, expected, 2e-6);
  }
}
