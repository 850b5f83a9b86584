package dev.kiln.benchmarks.library;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.kernels.Convolution;
import dev.kiln.kernels.Edge;
import dev.kiln.kernels.MatrixLayout;
import java.util.List;
import java.util.function.Supplier;

/** Square filters on square images of floats, with zeros outside. */
final class FilterJobs {
  private FilterJobs() {}

  static Supplier<Event> correlate(Stage stage, List<Integer> sizes) {
    int n = sizes.get(0);
    int k = sizes.get(1);
    Convolution<float[]> convolution = stage.open(Convolution::ofFloat).on(stage.queue());
    float[] x = Data.wholeFloats(n * n, 1, 8);
    float[] w = Data.wholeFloats(k * k, 2, 8);
    DeviceArray<float[]> image = stage.upload(x);
    DeviceArray<float[]> filter = stage.upload(w);
    DeviceArray<float[]> output = stage.zeros(float[].class, x.length);
    MatrixLayout size = MatrixLayout.of(n, n);
    return stage.checked(
        () ->
            convolution.correlateAsync(
                image, size, filter, MatrixLayout.of(k, k), Edge.ZERO, output, size),
        output,
        out -> Check.EXACT.sample("correlate", out, at -> definition(x, n, w, k, at)));
  }

  private static double definition(float[] x, int n, float[] w, int k, int at) {
    double sum = 0;
    for (int tap = 0; tap < w.length; tap++) {
      int row = at / n + tap / k - k / 2;
      int column = at % n + tap % k - k / 2;
      sum += row >= 0 && row < n && column >= 0 && column < n ? w[tap] * x[row * n + column] : 0;
    }
    return sum;
  }
}
