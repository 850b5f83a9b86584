package dev.kiln.benchmarks.suites;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.benchmarks.jobs.Saxpy;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import dev.kiln.benchmarks.opencl.RawBuffer;
import dev.kiln.benchmarks.opencl.RawKernel;
import dev.kiln.benchmarks.opencl.RawLaunch;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One-line kernels against OpenCL that is tuned to the limit of the memory. */
final class TunedSuites {
  private static final int GROUP = 256;

  private TunedSuites() {}

  static void elementwise(Bench bench) {
    bench.warmHost();
    int n = bench.elements();
    Saxpy job = new Saxpy(n);
    try (Uploads uploads = new Uploads(bench.device());
        HandWritten<float[]> byHand = new HandWritten<>(bench, job)) {
      DeviceArray<float[]> out = uploads.of(job.newOutput());
      Supplier<Event> saxpy = job.kiln(uploads, out);
      String variant = saxpy.get().variant().orElseThrow();
      float[] result = out.download();
      Check.EXACT.sample("Kiln against Java", result, job.expected());
      RawLaunch tuned = bench.fastest(byHand.kernel("saxpy4", true).candidates(n / 4));
      Check.EXACT.whole("Kiln against saxpy4", result, byHand.result(tuned));

      // It moves as many bytes as saxpy, so the same baseline serves.
      var blas = new BlasLauncher(bench.device());
      DeviceArray<float[]> x = uploads.of(result);
      float[] factors = Data.floats(n, 3);
      DeviceArray<float[]> y = uploads.of(factors);
      Supplier<Event> multiply = () -> blas.multiplyAsync(Range.of(n), x, y, out);
      String multiplyVariant = multiply.get().variant().orElseThrow();
      Check.EXACT.sample("multiply", out.download(), i -> result[i] * factors[i]);

      List<Timing> times = bench.race().run(Bench.queued(saxpy), Bench.queued(multiply), tuned);
      String rival = "saxpy4, " + tuned.group();
      bench.report(new Row(job.title(), variant, times.get(0), rival, times.get(2)).atMost(1.03));
      String title = "multiply " + Data.power(n);
      bench.report(new Row(title, multiplyVariant, times.get(1), rival, times.get(2)).atMost(1.03));
    }
  }

  static void reduce(Bench bench) {
    bench.warmHost();
    int n = bench.elements();
    float[] x = Data.floats(n, 1);
    float[] y = Data.floats(n, 2);
    float[] partials = new float[n / 16 / GROUP];
    try (Uploads uploads = new Uploads(bench.device());
        RawBuffer rawX = bench.raw().upload(x);
        RawBuffer rawPartials = bench.raw().upload(partials)) {
      RawKernel kernel = bench.raw().kernel("reduce4", true, n / 4, rawX, rawPartials);
      RawLaunch tuned =
          bench.fastest(
              IntStream.of(256, 128, 512, 64, 32, 16)
                  .mapToObj(each -> kernel.over(new int[] {n / each}, GROUP))
                  .toList());
      rawPartials.write(partials);
      tuned.run(1);
      rawPartials.read(partials);
      Check.CLOSE.value("reduce4", Data.sum(partials), Data.sum(x));

      var blas = new BlasLauncher(bench.device());
      DeviceArray<float[]> dx = uploads.of(x);
      DeviceArray<float[]> dy = uploads.of(y);
      DeviceArray<float[]> result = uploads.of(new float[1]);
      Supplier<Event> sum = () -> blas.sumAsync(Range.of(n), dx, result);
      Supplier<Event> dot = () -> blas.dotAsync(Range.of(n), dx, dy, result);
      String sumVariant = sum.get().variant().orElseThrow();
      Check.CLOSE.value("sum", result.download()[0], Data.sum(x));
      String dotVariant = dot.get().variant().orElseThrow();
      double expected = IntStream.range(0, n).parallel().mapToDouble(i -> x[i] * y[i]).sum();
      Check.CLOSE.value("dot", result.download()[0], expected);

      // Kiln's time includes its second stage; reduce4 stops at one sum for each group.
      List<Timing> times = bench.race().run(Bench.queued(sum), Bench.queued(dot), tuned);
      String size = Data.power(n);
      String rival = "reduce4, " + tuned.items() / GROUP + " groups";
      Timing once = times.get(2);
      bench.report(new Row("sum " + size, sumVariant, times.get(0), rival, once).atMost(1.05));
      bench.report(
          new Row("dot " + size, dotVariant, times.get(1), "twice " + rival, once.times(2))
              .atMost(1.05));
    }
  }
}
