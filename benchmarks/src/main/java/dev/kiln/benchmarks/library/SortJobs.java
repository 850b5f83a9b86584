package dev.kiln.benchmarks.library;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.kernels.Scan;
import dev.kiln.kernels.Sort;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Scans and sorts. NVIDIA's sorts leave their input alone and make the indexes themselves, so
 * Kiln's time includes copying the keys and the values.
 */
final class SortJobs {
  private SortJobs() {}

  static Supplier<Event> scan(Stage stage, List<Integer> sizes) {
    Scan<float[]> scan = stage.open(Scan::ofFloat).on(stage.queue());
    float[] x = Data.floats(sizes.get(0), 1);
    double[] sums = IntStream.range(0, x.length).parallel().mapToDouble(i -> x[i]).toArray();
    Arrays.parallelPrefix(sums, Double::sum);
    DeviceArray<float[]> in = stage.upload(x);
    DeviceArray<float[]> output = stage.zeros(float[].class, x.length);
    return stage.checked(
        () -> scan.inclusiveAsync(in, output),
        output,
        out -> new Check(1e-4, 0).whole("scan", out, sums));
  }

  static Supplier<Event> keys(Stage stage, List<Integer> sizes) {
    Sort<int[]> sort = stage.open(Sort::ofInt).on(stage.queue());
    int[] keys = anyInts(sizes.get(0));
    DeviceArray<int[]> input = stage.upload(keys);
    DeviceArray<int[]> sorted = stage.zeros(int[].class, keys.length);
    Arrays.parallelSort(keys);
    return stage.checked(
        () -> sort.sortAsync(sorted, stage.queue().copyAsync(input, sorted)),
        sorted,
        out -> Check.EXACT.whole("sort", out, keys));
  }

  static Supplier<Event> pairs(Stage stage, List<Integer> sizes) {
    Sort<int[]> sort = stage.open(Sort::ofInt).on(stage.queue());
    int[] keys = anyInts(sizes.get(0));
    DeviceArray<int[]> input = stage.upload(keys);
    DeviceArray<int[]> indexes = stage.upload(IntStream.range(0, keys.length).toArray());
    DeviceArray<int[]> sorted = stage.zeros(int[].class, keys.length);
    DeviceArray<int[]> order = stage.zeros(int[].class, keys.length);
    long[] expected = new long[keys.length];
    Arrays.parallelSetAll(expected, i -> ((long) keys[i] << 32) | i);
    Arrays.parallelSort(expected);
    return stage.checked(
        () -> {
          stage.queue().copyAsync(input, sorted);
          stage.queue().copyAsync(indexes, order);
          return sort.sortAsync(sorted, order);
        },
        order,
        out ->
            Check.EXACT.whole(
                "sort",
                out,
                Arrays.stream(expected).parallel().mapToInt(pair -> (int) pair).toArray()));
  }

  /** Returns keys in which all 32 bits are random. */
  private static int[] anyInts(int length) {
    int[] high = Data.ints(length, 1, 1 << 16);
    int[] keys = Data.ints(length, 2, 1 << 16);
    Arrays.parallelSetAll(keys, i -> (high[i] << 16) | keys[i]);
    return keys;
  }
}
