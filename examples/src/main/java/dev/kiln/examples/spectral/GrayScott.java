package dev.kiln.examples.spectral;

import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.paint.Canvas;
import dev.kiln.examples.paint.Palette;
import dev.kiln.kernels.Fft;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Drops of one chemical feed on another, and grow into stripes and spots. */
@About(
    name = "gray-scott",
    summary = "Reaction-diffusion with a 2-D FFT, in double",
    unit = "cells across",
    small = 32,
    normal = 256,
    most = 16_384)
public final class GrayScott implements Example {
  private static final int FRAMES = 40;

  @Override
  public void run(Run run) throws IOException {
    int n = run.size();
    int steps = Math.min(n / 12 + 1, 22);
    double[] start = drops(n);
    run.say(n + " x " + n + " cells, " + FRAMES * steps + " steps");

    List<double[]> film;
    try (Fft<double[]> fft = Fft.ofDouble(run.device())) {
      film =
          run.time(
              "Kiln, with copies", () -> SplitStep.simulate(run, fft, start, n, FRAMES, steps));
    }
    List<double[]> expected =
        run.time(
            "Parallel Java, with JTransforms",
            () -> PlainSplitStep.simulate(run, start, n, FRAMES, steps));
    run.check().close("last field", film.get(FRAMES - 1), expected.get(FRAMES - 1), 1e-7);

    List<BufferedImage> pictures =
        film.stream()
            .map(
                field ->
                    new Canvas(n, n, (x, y) -> Palette.SEA.at(2.6 * field[2 * (y * n + x) + 1]))
                        .image())
            .toList();
    run.save("gray-scott.gif", pictures);
    run.save("gray-scott.png", pictures.get(FRAMES - 1));
  }

  private static double[] drops(int n) {
    double[] field = new double[2 * n * n];
    Arrays.setAll(field, i -> i % 2 == 0 ? 1 : 0);
    var random = new SplittableRandom(3);
    for (int drop = 0; drop <= n * n / 3000; drop++) {
      int left = random.nextInt(n);
      int top = random.nextInt(n);
      for (int i = 0; i < 100; i++) {
        int at = 2 * ((top + i / 10) % n * n + (left + i % 10) % n);
        field[at] = 0.5;
        field[at + 1] = random.nextDouble(0.1, 0.4);
      }
    }
    return field;
  }
}
