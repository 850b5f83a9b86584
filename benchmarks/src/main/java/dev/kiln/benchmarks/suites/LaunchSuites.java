package dev.kiln.benchmarks.suites;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Kept;
import dev.kiln.Range;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Contender;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import dev.kiln.benchmarks.opencl.RawBuffer;
import dev.kiln.benchmarks.opencl.RawLaunch;
import java.util.List;

/** The host's cost of a launch, on kernels that have next to nothing to do. */
final class LaunchSuites {
  private static final int N = 1024;
  private static final int CHAIN = 1000;
  private static final double ALLOWANCE = 2e-6;

  private LaunchSuites() {}

  static void launch(Bench bench) {
    bench.warmHost();
    Device device = bench.device();
    var blas = new BlasLauncher(device);
    Range range = Range.of(N);
    float[] x = Data.wholeFloats(N, 1, 100);
    float[] y = new float[N];
    int[] from = Data.ints(N, 2, N);
    try (Uploads uploads = new Uploads(device);
        Kept kept = device.keep(x, y);
        RawBuffer rawX = bench.raw().upload(x);
        RawBuffer rawY = bench.raw().upload(y)) {
      RawLaunch raw = bench.raw().kernel("saxpy", true, 1f, rawX, rawY).over(new int[] {N}, 256);
      raw.run(1);
      float[] rawResult = new float[N];
      rawY.read(rawResult);
      Check.EXACT.whole("OpenCL", rawResult, x);

      DeviceArray<float[]> dx = uploads.of(x);
      DeviceArray<float[]> dy = uploads.of(new float[N]);
      DeviceArray<int[]> dFrom = uploads.of(from);
      Runnable async = () -> blas.saxpyAsync(range, 1f, dx, dy).await();
      async.run();
      String asyncVariant = Bench.variant(device);
      Check.EXACT.whole("saxpyAsync", dy.download(), x);

      Runnable blocking = () -> blas.saxpy(range, 1f, x, y);
      blocking.run();
      String blockingVariant = Bench.variant(device);
      Check.EXACT.whole("saxpy", kept.view(y).download(), x);

      Runnable checked = () -> blas.gatherAsync(range, dFrom, dx, dy).await();
      checked.run();
      String checkedVariant = Bench.variant(device);
      Check.EXACT.sample("gather", dy.download(), i -> x[from[i]]);

      List<Timing> times =
          bench
              .race()
              .forLaunches()
              .run(
                  Contender.blocking(() -> raw.run(1)),
                  Contender.blocking(async),
                  Contender.blocking(blocking),
                  Contender.blocking(checked));
      Timing jocl = times.get(0);
      bench.report(
          new Row("saxpy, DeviceArray", asyncVariant, times.get(1), "JOCL", jocl)
              .atMostOver(ALLOWANCE));
      bench.report(
          new Row("saxpy, kept arrays", blockingVariant, times.get(2), "JOCL", jocl)
              .atMostOver(ALLOWANCE));
      bench.report(new Row("gather, which can fault", checkedVariant, times.get(3), "JOCL", jocl));
    }
  }

  static void chain(Bench bench) {
    bench.warmHost();
    var blas = new BlasLauncher(bench.device());
    Range range = Range.of(N);
    int length = bench.pick(CHAIN, CHAIN / 10);
    float[] x = Data.wholeFloats(N, 1, 100);
    float[] y = new float[N];
    try (Uploads uploads = new Uploads(bench.device());
        RawBuffer rawX = bench.raw().upload(x);
        RawBuffer rawY = bench.raw().upload(y)) {
      // Each launch adds to what the one before wrote.
      DeviceArray<float[]> dx = uploads.of(x);
      DeviceArray<float[]> dy = uploads.of(y);
      Contender kiln = Bench.queued(() -> blas.saxpyAsync(range, 1f, dx, dy));
      kiln.run(length);
      String variant = Bench.variant(bench.device());
      Check.EXACT.sample("Kiln", dy.download(), i -> (double) length * x[i]);
      RawLaunch raw = bench.raw().kernel("saxpy", true, 1f, rawX, rawY).over(new int[] {N}, 256);
      raw.run(length);
      rawY.read(y);
      Check.EXACT.whole("OpenCL", y, dy.download());

      List<Timing> times =
          bench
              .race()
              .forLaunches()
              .run(
                  Contender.blocking(() -> kiln.run(length)),
                  Contender.blocking(() -> raw.run(length)));
      bench.report(
          new Row(length + " launches", variant, times.get(0), "JOCL", times.get(1)).atMost(1.15));
    }
  }
}
