package dev.kiln.benchmarks.library;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.kernels.Blas;
import dev.kiln.kernels.MatrixLayout;
import dev.kiln.kernels.VectorLayout;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Linear algebra. The sizes of a product are its rows, its columns and the length of its sums. */
final class BlasJobs {
  /** The columns of a sparse row are scattered over this many from the diagonal on. */
  private static final int BAND = 4096;

  private BlasJobs() {}

  static Supplier<Event> axpy(Stage stage, List<Integer> sizes) {
    Blas<float[]> blas = blas(stage);
    float[] x = Data.floats(sizes.get(0), 1);
    float[] y = Data.floats(x.length, 2);
    DeviceArray<float[]> dx = stage.upload(x);
    DeviceArray<float[]> dy = stage.upload(y);
    return stage.checked(
        () -> blas.axpyAsync(2, dx, dy),
        dy,
        out -> Check.EXACT.sample("axpy", out, i -> y[i] + 2 * x[i]));
  }

  static Supplier<Event> dot(Stage stage, List<Integer> sizes) {
    Blas<float[]> blas = blas(stage);
    float[] x = Data.floats(sizes.get(0), 1);
    float[] y = Data.floats(x.length, 2);
    DeviceArray<float[]> dx = stage.upload(x);
    DeviceArray<float[]> dy = stage.upload(y);
    DeviceArray<float[]> result = stage.zeros(float[].class, 1);
    return stage.checked(
        () -> blas.dotAsync(dx, dy, result),
        result,
        out -> Check.CLOSE.value("dot", out[0], sum(x.length, i -> x[i] * y[i])));
  }

  static Supplier<Event> nrm2(Stage stage, List<Integer> sizes) {
    Blas<float[]> blas = blas(stage);
    float[] x = Data.floats(sizes.get(0), 1);
    DeviceArray<float[]> dx = stage.upload(x);
    DeviceArray<float[]> result = stage.zeros(float[].class, 1);
    return stage.checked(
        () -> blas.nrm2Async(dx, result),
        result,
        out -> Check.CLOSE.value("nrm2", out[0], Math.sqrt(sum(x.length, i -> x[i] * x[i]))));
  }

  static Supplier<Event> gemv(Stage stage, List<Integer> sizes) {
    return gemv(stage, MatrixLayout.of(sizes.get(0), sizes.get(1)));
  }

  private static Supplier<Event> gemv(Stage stage, MatrixLayout layout) {
    Blas<float[]> blas = blas(stage);
    float[] a = Data.floats(layout.extent(), 1);
    float[] x = Data.floats(layout.columns(), 2);
    DeviceArray<float[]> da = stage.upload(a);
    DeviceArray<float[]> dx = stage.upload(x);
    DeviceArray<float[]> dy = stage.zeros(float[].class, layout.rows());
    VectorLayout xs = VectorLayout.of(layout.columns());
    VectorLayout ys = VectorLayout.of(layout.rows());
    return stage.checked(
        () -> blas.gemvAsync(1, da, layout, dx, xs, 0, dy, ys),
        dy,
        out ->
            Check.CLOSE.sample(
                "gemv", out, row -> sum(x.length, i -> a[layout.index(row, i)] * x[i])));
  }

  static Supplier<Event> gemvTransposed(Stage stage, List<Integer> sizes) {
    return gemv(stage, MatrixLayout.of(sizes.get(1), sizes.get(0)).transpose());
  }

  static Supplier<Event> transpose(Stage stage, List<Integer> sizes) {
    Blas<float[]> blas = blas(stage);
    int rows = sizes.get(0);
    int columns = sizes.get(1);
    float[] a = Data.floats(rows * columns, 1);
    DeviceArray<float[]> da = stage.upload(a);
    DeviceArray<float[]> db = stage.zeros(float[].class, a.length);
    return stage.checked(
        () -> blas.transposeAsync(rows, columns, da, db),
        db,
        out -> Check.EXACT.sample("transpose", out, i -> a[i % rows * columns + i / rows]));
  }

  /** The sizes are the rows and the entries of each. */
  static Supplier<Event> spmv(Stage stage, List<Integer> sizes) {
    Blas<float[]> blas = blas(stage);
    int rows = sizes.get(0);
    int each = sizes.get(1);
    int[] columns = Data.ints(rows * each, 1, BAND);
    Arrays.parallelSetAll(columns, i -> columns[i] + i / each);
    IntStream.range(0, rows)
        .parallel()
        .forEach(row -> Arrays.sort(columns, row * each, (row + 1) * each));
    float[] values = Data.floats(columns.length, 2);
    float[] x = Data.floats(rows + BAND, 3);
    DeviceArray<int[]> starts =
        stage.upload(IntStream.rangeClosed(0, rows).map(row -> row * each).toArray());
    DeviceArray<int[]> dColumns = stage.upload(columns);
    DeviceArray<float[]> dValues = stage.upload(values);
    DeviceArray<float[]> dx = stage.upload(x);
    DeviceArray<float[]> dy = stage.zeros(float[].class, rows);
    IntToDoubleFunction expected =
        row -> sum(each, i -> values[row * each + i] * x[columns[row * each + i]]);
    return stage.checked(
        () -> blas.spmvAsync(starts, dColumns, dValues, dx, dy),
        dy,
        out -> Check.CLOSE.sample("spmv", out, expected));
  }

  static Supplier<Event> sgemm(Stage stage, List<Integer> sizes) {
    return gemm(stage, sizes, blas(stage), float[].class, floats -> floats);
  }

  static Supplier<Event> dgemm(Stage stage, List<Integer> sizes) {
    return gemm(
        stage,
        sizes,
        stage.open(Blas::ofDouble).on(stage.queue()),
        double[].class,
        floats ->
            IntStream.range(0, floats.length).parallel().mapToDouble(i -> floats[i]).toArray());
  }

  private static <A> Supplier<Event> gemm(
      Stage stage, List<Integer> sizes, Blas<A> blas, Class<A> type, Function<float[], A> convert) {
    int m = sizes.get(0);
    int n = sizes.get(1);
    int k = sizes.get(2);
    float[] a = Data.floats(m * k, 1);
    float[] b = Data.floats(k * n, 2);
    DeviceArray<A> da = stage.upload(convert.apply(a));
    DeviceArray<A> db = stage.upload(convert.apply(b));
    DeviceArray<A> dc = stage.zeros(type, m * n);
    // One term too few or too many must show.
    var check = new Check(2e-5, 0);
    return stage.checked(
        () -> blas.gemmAsync(m, n, k, da, db, dc),
        dc,
        out -> check.sample("gemm", out, at -> sum(k, i -> a[at / n * k + i] * b[i * n + at % n])));
  }

  private static Blas<float[]> blas(Stage stage) {
    return stage.open(Blas::ofFloat).on(stage.queue());
  }

  static double sum(int count, IntToDoubleFunction term) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += term.applyAsDouble(i);
    }
    return sum;
  }
}
