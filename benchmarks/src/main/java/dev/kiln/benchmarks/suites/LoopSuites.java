package dev.kiln.benchmarks.suites;

import dev.kiln.Device;
import dev.kiln.Kept;
import dev.kiln.Range;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Contender;
import dev.kiln.benchmarks.measure.Race;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** Chains against the kernel methods and the parallel streams that they stand for. */
final class LoopSuites {
  private LoopSuites() {}

  static void device(Bench bench) {
    bench.warmHost();
    int n = bench.elements();
    bench.report(saxpy(bench, n, bench.race().forHostCode()).atMost(1.02));
    bench.report(saxpy(bench, 1024, bench.race().forLaunches()).atMostOver(1e-6));
    bench.report(sum(bench, n).atMost(1.05));
  }

  private static Row saxpy(Bench bench, int n, Race race) {
    Device device = bench.device();
    var blas = new BlasLauncher(device);
    float a = bench.pick(2, 3);
    float[] x = numbers(n);
    float[] y = new float[n];
    Runnable chain = () -> device.range(0, n).forEach(i -> y[i] += a * x[i]);
    try (Kept kept = device.keep(x, y)) {
      chain.run();
      String variant = Bench.variant(device);
      kept.pull(y);
      Check.EXACT.sample("forEach", y, i -> a * x[i]);
      List<Timing> times =
          race.run(
              Contender.blocking(chain),
              Contender.blocking(() -> blas.saxpy(Range.of(n), a, x, y)));
      return new Row("forEach saxpy " + n, variant, times.get(0), "@Kernel", times.get(1));
    }
  }

  @SuppressWarnings("try")
  private static Row sum(Bench bench, int n) {
    Device device = bench.device();
    var blas = new BlasLauncher(device);
    float[] x = numbers(n);
    DoubleSupplier chain =
        () -> device.range(0, n).filter(i -> x[i] > 0).mapToFloat(i -> x[i] * x[i]).sum();
    try (Kept kept = device.keep(x)) {
      new Check(1e-6, 0)
          .value(
              "sum",
              chain.getAsDouble(),
              IntStream.range(0, n).filter(i -> x[i] > 0).mapToDouble(i -> x[i] * x[i]).sum());
      String variant = Bench.variant(device);
      List<Timing> times =
          bench.race().forLaunches().run(repeated(chain), repeated(() -> blas.sum(Range.of(n), x)));
      return new Row(
          "filter, map and sum " + n, variant, times.get(0), "@Reduce sum", times.get(1));
    }
  }

  static void jtp(Bench bench) {
    for (int n : new int[] {bench.pick(1 << 24, 1 << 14), bench.pick(1 << 16, 1 << 12), 1 << 10}) {
      Device jtp = Device.jtp();
      float[] x = numbers(n);
      float[] y = new float[n];
      againstStream(
          bench,
          "forEach " + n,
          () -> {
            jtp.range(0, n).forEach(i -> y[i] = 2 * x[i]);
            return y[n - 1];
          },
          () -> {
            parallel(n).forEach(i -> y[i] = 2 * x[i]);
            return y[n - 1];
          });
      againstStream(
          bench,
          "filter, map and sum " + n,
          () -> jtp.range(0, n).filter(i -> x[i] > 0).mapToDouble(i -> x[i] * x[i]).sum(),
          () -> parallel(n).filter(i -> x[i] > 0).mapToDouble(i -> x[i] * x[i]).sum());
      againstStream(
          bench,
          "max " + n,
          () -> jtp.range(0, n).map(i -> (int) (1000 * x[i])).max().orElseThrow(),
          () -> parallel(n).map(i -> (int) (1000 * x[i])).max().orElseThrow());
      againstStream(
          bench,
          "reduce " + n,
          () -> jtp.range(0, n).map(i -> i * i).reduce(0, (a, b) -> a ^ b),
          () -> parallel(n).map(i -> i * i).reduce(0, (a, b) -> a ^ b));
      againstStream(
          bench,
          "filter and toArray " + n,
          () -> jtp.range(0, n).filter(i -> x[i] > 0.9f).toArray().length,
          () -> parallel(n).filter(i -> x[i] > 0.9f).toArray().length);
    }
  }

  private static void againstStream(
      Bench bench, String title, DoubleSupplier chain, DoubleSupplier stream) {
    new Check(1e-12, 0).value(title, chain.getAsDouble(), stream.getAsDouble());
    List<Timing> times = bench.race().forHostCode().run(repeated(chain), repeated(stream));
    bench.report(new Row(title, "java", times.get(0), "parallel stream", times.get(1)).atMost(1));
  }

  private static Contender repeated(DoubleSupplier job) {
    return Contender.queued(job::getAsDouble, finished -> {});
  }

  private static IntStream parallel(int n) {
    return IntStream.range(0, n).parallel();
  }

  /** Between -1 and 1, with signs that no branch predictor follows. */
  private static float[] numbers(int n) {
    var random = new SplittableRandom(1);
    float[] x = new float[n];
    for (int i = 0; i < n; i++) {
      x[i] = random.nextFloat(-1, 1);
    }
    return x;
  }
}
