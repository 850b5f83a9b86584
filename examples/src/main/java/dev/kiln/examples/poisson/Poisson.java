package dev.kiln.examples.poisson;

import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.paint.Canvas;
import dev.kiln.examples.paint.Palette;
import dev.kiln.kernels.Blas;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The electric potential of some charges in an earthed square. */
@About(
    name = "poisson",
    summary = "Conjugate gradients on a sparse matrix",
    unit = "cells across",
    small = 40,
    normal = 512,
    most = 16_384)
public final class Poisson implements Example {
  private static final double TOLERANCE = 1e-8;

  /** The place and the strength of each. */
  private static final double[][] CHARGES = {
    {0.30, 0.28, 1},
    {0.62, 0.22, -0.8},
    {0.76, 0.52, 1},
    {0.46, 0.54, -1.1},
    {0.22, 0.72, 0.8},
    {0.64, 0.80, -0.7}
  };

  @Override
  public void run(Run run) throws IOException {
    int n = run.size();
    var matrix = new Sparse(n);
    double[] charge = IntStream.range(0, n * n).mapToDouble(i -> charge(i % n, i / n, n)).toArray();
    double squares = Arrays.stream(charge).map(q -> q * q).sum();
    double goal = TOLERANCE * TOLERANCE * squares;
    run.say(n * n + " unknowns, " + matrix.values.length + " entries");

    double[] potential;
    try (Blas<double[]> blas = Blas.ofDouble(run.device())) {
      potential =
          run.time("Kiln, with copies", () -> Solver.solve(run, blas, matrix, charge, goal));
    }
    double[] expected = run.time("Parallel Java", () -> PlainSolver.solve(matrix, charge, goal));
    run.check().close("potential", potential, expected, 1e-6);
    run.check()
        .atMost(
            "residual, by the stencil itself",
            Math.sqrt(misfit(potential, charge, n) / squares),
            2 * TOLERANCE);

    run.save("poisson.png", new Canvas(n, n, (x, y) -> colour(potential, x, y, n)).image());
  }

  private static double charge(int x, int y, int n) {
    double width = Math.max(0.02 * n, 1);
    double sum = 0;
    for (double[] charge : CHARGES) {
      double distance = Math.hypot(x - charge[0] * n, y - charge[1] * n) / width;
      sum += charge[2] * Math.exp(-distance * distance) / (width * width);
    }
    return sum;
  }

  private static double misfit(double[] u, double[] charge, int n) {
    double squares = 0;
    for (int y = 0; y < n; y++) {
      for (int x = 0; x < n; x++) {
        double around =
            at(u, x - 1, y, n) + at(u, x + 1, y, n) + at(u, x, y - 1, n) + at(u, x, y + 1, n);
        squares += Math.pow(4 * at(u, x, y, n) - around - charge[y * n + x], 2);
      }
    }
    return squares;
  }

  private static double at(double[] u, int x, int y, int n) {
    return x < 0 || y < 0 || x == n || y == n ? 0 : u[y * n + x];
  }

  /** Draws lines of equal potential, of even width, over a gradient. */
  private static int colour(double[] u, int x, int y, int n) {
    double spacing = 0.07;
    double here = at(u, x, y, n);
    double slope = Math.hypot(at(u, x + 1, y, n) - here, at(u, x, y + 1, n) - here);
    double pixelsToLine =
        Math.abs(Math.IEEEremainder(here + spacing / 2, spacing)) / (slope + 1e-12);
    double ink = Math.min(Math.max(0.5 + n / 700.0 - pixelsToLine, 0), 1);
    return Palette.mix(Palette.DUSK.at(0.5 + 0.5 * Math.tanh(1.5 * here)), 0x0A0C1C, 0.45 * ink);
  }
}
