package dev.kiln.benchmarks.library;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.kernels.Histogram;
import dev.kiln.kernels.Reduction;
import dev.kiln.kernels.TopK;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** A copy, reductions, selections and a histogram. */
final class ArrayJobs {
  private ArrayJobs() {}

  static Supplier<Event> copy(Stage stage, List<Integer> sizes) {
    float[] x = Data.floats(sizes.get(0), 1);
    DeviceArray<float[]> from = stage.upload(x);
    DeviceArray<float[]> to = stage.zeros(float[].class, x.length);
    return stage.checked(
        () -> stage.queue().copyAsync(from, to), to, out -> Check.EXACT.whole("copy", out, x));
  }

  static Supplier<Event> sum(Stage stage, List<Integer> sizes) {
    Reduction<float[]> reduction = stage.open(Reduction::ofFloat).on(stage.queue());
    float[] x = Data.floats(sizes.get(0), 1);
    DeviceArray<float[]> dx = stage.upload(x);
    DeviceArray<float[]> result = stage.zeros(float[].class, 1);
    return stage.checked(
        () -> reduction.sumAsync(dx, result),
        result,
        out -> Check.CLOSE.value("sum", out[0], Data.sum(x)));
  }

  static Supplier<Event> max(Stage stage, List<Integer> sizes) {
    Reduction<float[]> reduction = stage.open(Reduction::ofFloat).on(stage.queue());
    float[] x = Data.floats(sizes.get(0), 1);
    DeviceArray<float[]> dx = stage.upload(x);
    DeviceArray<float[]> result = stage.zeros(float[].class, 1);
    return stage.checked(
        () -> reduction.maxAsync(dx, result),
        result,
        out -> Check.EXACT.value("max", out[0], x[indexOfMax(x)]));
  }

  static Supplier<Event> argMax(Stage stage, List<Integer> sizes) {
    Reduction<float[]> reduction = stage.open(Reduction::ofFloat).on(stage.queue());
    float[] x = Data.floats(sizes.get(0), 1);
    DeviceArray<float[]> dx = stage.upload(x);
    DeviceArray<int[]> result = stage.zeros(int[].class, 1);
    return stage.checked(
        () -> reduction.argMaxAsync(dx, result),
        result,
        out -> Check.EXACT.value("argmax", out[0], indexOfMax(x)));
  }

  /** The sizes are the rows, the columns and k. */
  static Supplier<Event> topK(Stage stage, List<Integer> sizes) {
    TopK<float[]> topK = stage.open(TopK::ofFloat).on(stage.queue());
    int rows = sizes.get(0);
    int columns = sizes.get(1);
    int k = sizes.get(2);
    float[] x = Data.floats(rows * columns, 1);
    DeviceArray<float[]> dx = stage.upload(x);
    DeviceArray<float[]> values = stage.zeros(float[].class, rows * k);
    DeviceArray<int[]> indexes = stage.zeros(int[].class, rows * k);
    for (int row = 0; row < rows; row++) {
      Arrays.parallelSort(x, row * columns, (row + 1) * columns);
    }
    return stage.checked(
        () -> topK.largestAsync(rows, columns, k, dx, values, indexes),
        values,
        out -> Check.EXACT.sample("top-k", out, i -> x[(i / k + 1) * columns - 1 - i % k]));
  }

  /** The sizes are the values and the bins. */
  static Supplier<Event> histogram(Stage stage, List<Integer> sizes) {
    Histogram<float[]> histogram = stage.open(Histogram::ofFloat).on(stage.queue());
    float[] x = Data.floats(sizes.get(0), 1);
    int[] expected = new int[sizes.get(1)];
    for (float value : x) {
      expected[(int) (value * expected.length)]++;
    }
    DeviceArray<float[]> dx = stage.upload(x);
    DeviceArray<int[]> counts = stage.zeros(int[].class, expected.length);
    return stage.checked(
        () -> histogram.countAsync(dx, 0, 1, counts),
        counts,
        out -> Check.EXACT.whole("histogram", out, expected));
  }

  private static int indexOfMax(float[] x) {
    int best = 0;
    for (int i = 1; i < x.length; i++) {
      best = x[i] > x[best] ? i : best;
    }
    return best;
  }
}
