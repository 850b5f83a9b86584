package dev.kiln.examples.poisson;

import dev.kiln.examples.harness.Plain;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Conjugate gradients in parallel streams over blocks of rows. */
final class PlainSolver {
  private static final int BLOCK = 4096;

  private PlainSolver() {}

  static double[] solve(Sparse a, double[] b, double goal) {
    int n = b.length;
    double[] x = new double[n];
    double[] r = b.clone();
    double[] p = b.clone();
    double[] q = new double[n];
    double rr = Arrays.stream(b).map(value -> value * value).sum();
    while (rr > goal) {
      double alpha = rr / sum(n, (from, to) -> multiply(a, p, q, from, to));
      double next =
          sum(
              n,
              (from, to) -> {
                double squares = 0;
                for (int i = from; i < to; i++) {
                  x[i] += alpha * p[i];
                  r[i] -= alpha * q[i];
                  squares += r[i] * r[i];
                }
                return squares;
              });
      double beta = next / rr;
      Plain.parallelFor(
          n / BLOCK + 1,
          block -> {
            for (int i = block * BLOCK, end = Math.min(i + BLOCK, n); i < end; i++) {
              p[i] = r[i] + beta * p[i];
            }
          });
      rr = next;
    }
    return x;
  }

  /** Sets some rows of q = a p, and returns their part of p . q. */
  private static double multiply(Sparse a, double[] p, double[] q, int from, int to) {
    double dot = 0;
    for (int row = from; row < to; row++) {
      double sum = 0;
      for (int entry = a.rowStarts[row]; entry < a.rowStarts[row + 1]; entry++) {
        sum += a.values[entry] * p[a.columns[entry]];
      }
      q[row] = sum;
      dot += sum * p[row];
    }
    return dot;
  }

  private static double sum(int n, Rows rows) {
    return IntStream.rangeClosed(0, n / BLOCK)
        .parallel()
        .mapToDouble(block -> rows.sum(block * BLOCK, Math.min(block * BLOCK + BLOCK, n)))
        .sum();
  }

  private interface Rows {
    double sum(int from, int to);
  }
}
