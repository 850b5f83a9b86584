package dev.kiln.examples.poisson;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.Reduce;
import dev.kiln.examples.harness.Run;
import dev.kiln.kernels.Blas;
import java.util.List;

/**
 * Conjugate gradients. Even the scalars stay on the device, in arrays of one element, so the host
 * waits only when it tests for convergence.
 */
final class Solver {
  /** It is even, so each test finds the latest residual in the same array. */
  private static final int STEPS_PER_TEST = 50;

  private Solver() {}

  /** Iterates until the squared length of the residual is at most {@code goal}. */
  static double[] solve(Run run, Blas<double[]> blas, Sparse a, double[] b, double goal) {
    Device device = run.device();
    var launcher = new SolverLauncher(device);
    Range rows = Range.of(b.length);
    try (DeviceArray<int[]> rowStarts = device.upload(a.rowStarts);
        DeviceArray<int[]> columns = device.upload(a.columns);
        DeviceArray<double[]> values = device.upload(a.values);
        DeviceArray<double[]> x = device.allocate(double[].class, b.length);
        DeviceArray<double[]> r = device.upload(b);
        DeviceArray<double[]> p = device.upload(b);
        DeviceArray<double[]> ap = device.allocate(double[].class, b.length);
        DeviceArray<double[]> pap = device.allocate(double[].class, 1);
        DeviceArray<double[]> evenRr = device.allocate(double[].class, 1);
        DeviceArray<double[]> oddRr = device.allocate(double[].class, 1)) {
      List<DeviceArray<double[]>> rr = List.of(evenRr, oddRr);
      Runnable steps =
          () -> {
            for (int step = 0; step < STEPS_PER_TEST; step++) {
              DeviceArray<double[]> before = rr.get(step % 2);
              DeviceArray<double[]> after = rr.get(1 - step % 2);
              blas.spmvAsync(rowStarts, columns, values, p, ap);
              blas.dotAsync(p, ap, pap);
              launcher.descendAsync(rows, before, pap, p, ap, x, r, after);
              launcher.turnAsync(rows, before, after, r, p);
            }
          };
      blas.dotAsync(r, r, evenRr);
      try (Recording recorded = device.queue().record(steps)) {
        // In exact arithmetic it needs a step for each row at most. The caller checks the residual.
        for (int step = 0;
            step < 2 * b.length && evenRr.download()[0] > goal;
            step += STEPS_PER_TEST) {
          recorded.runAsync();
        }
      }
      return x.download();
    }
  }

  /** Moves along p, and sums the squares of the new residual in the same pass. */
  @Kernel
  @Reduce(Reduce.Op.SUM)
  static double descend(
      @Index int i, double[] rr, double[] pap, double[] p, double[] ap, double[] x, double[] r) {
    double alpha = ratio(rr[0], pap[0]);
    x[i] += alpha * p[i];
    r[i] -= alpha * ap[i];
    return r[i] * r[i];
  }

  @Kernel
  static void turn(@Index int i, double[] rrBefore, double[] rrAfter, double[] r, double[] p) {
    p[i] = r[i] + ratio(rrAfter[0], rrBefore[0]) * p[i];
  }

  /** The exact solution may come between two tests, and then 0 / 0 must not spoil it. */
  private static double ratio(double above, double below) {
    return below == 0 ? 0 : above / below;
  }
}
