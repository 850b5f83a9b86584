package dev.kiln.examples.lessons;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.paint.Canvas;
import dev.kiln.examples.paint.Palette;
import java.io.IOException;
import java.util.function.IntBinaryOperator;

/** A kernel is the body of a loop. Kiln writes {@code MandelbrotLauncher}, which runs the loop. */
@About(
    name = "mandelbrot",
    summary = "A first kernel, over a 2-D range",
    unit = "pixels across",
    small = 161,
    normal = 1600,
    most = 32_000)
public final class Mandelbrot implements Example {
  private static final int STEPS = 500;

  /** How long the point takes to escape, as a smooth count of steps; 0 if it never does. */
  @Kernel
  static void escape(@Index int x, @Index int y, int width, float scale, float[] steps) {
    float cr = x * scale - 2.25f;
    float ci = y * scale - 1.2f;
    float zr = 0;
    float zi = 0;
    int n = 0;
    while (n < STEPS && zr * zr + zi * zi <= 256) {
      float next = zr * zr - zi * zi + cr;
      zi = 2 * zr * zi + ci;
      zr = next;
      n++;
    }
    float overshoot = (float) Math.log((float) Math.log(zr * zr + zi * zi)) * 1.442695f;
    steps[y * width + x] = n == STEPS ? 0 : n + 3 - overshoot;
  }

  @Override
  public void run(Run run) throws IOException {
    int width = run.size();
    int height = (3 * width + 3) / 4;
    float scale = 3.2f / width;
    float[] steps = new float[width * height];

    var launcher = new MandelbrotLauncher(run.device());
    run.time(
        "Kiln, with copies", () -> launcher.escape(Range.of(width, height), width, scale, steps));

    float[] expected = new float[steps.length];
    run.time(
        "Parallel Java",
        () ->
            Plain.parallelFor(
                expected.length,
                i -> {
                  int y = i / width;
                  expected[i] = orbit(i % width * scale - 2.25f, y * scale - 1.2f);
                }));
    run.check().close("steps", steps, expected, 1e-3);

    IntBinaryOperator colour = (x, y) -> Palette.EMBER.at(Math.log(steps[y * width + x] / 3) / 3.4);
    run.save("mandelbrot.png", new Canvas(width, height, colour).image());
  }

  private static float orbit(float cr, float ci) {
    float re = cr;
    float im = ci;
    for (int n = 1; n < STEPS; n++) {
      float re2 = re * re;
      float im2 = im * im;
      if (re2 + im2 > 256) {
        return (float) (n + 3 - Math.log(Math.log(re2 + im2)) / Math.log(2));
      }
      im = 2 * re * im + ci;
      re = re2 - im2 + cr;
    }
    return 0;
  }
}
