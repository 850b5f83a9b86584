package dev.kiln.benchmarks.suites;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What Java's bounds cost: in a kernel that does little but call a function, and in one pass. */
final class MathSuite {
  private static final int MANY_CALLS = 32;

  private MathSuite() {}

  static void run(Bench bench) {
    bench.warmHost();
    var launcher = new FunctionsLauncher(bench.device());
    float[] x = Data.floats(bench.pick(1 << 24, 1 << 10), 1);
    Range range = Range.of(x.length);
    try (Uploads uploads = new Uploads(bench.device())) {
      DeviceArray<float[]> floats = uploads.of(x);
      DeviceArray<float[]> floatSums = uploads.of(x);
      double[] wide = IntStream.range(0, x.length).mapToDouble(i -> x[i]).toArray();
      DeviceArray<double[]> doubles = uploads.of(wide);
      DeviceArray<double[]> doubleSums = uploads.of(wide);
      // A small run tries one function, since each is four more programs to build.
      for (int row = 0; row < bench.pick(2 * Functions.NAMES.size(), 1); row++) {
        int function = row % Functions.NAMES.size();
        int calls = row == function ? MANY_CALLS : 1;
        String title = Functions.NAMES.get(function) + " " + Data.power(x.length) + " x " + calls;
        compare(
            bench,
            "float " + title,
            () -> launcher.floatsAsync(range, function, calls, floats, floatSums),
            () -> launcher.fastFloatsAsync(range, function, calls, floats, floatSums),
            floatSums,
            i -> Functions.sum(function, calls, x[i]));
        compare(
            bench,
            "double " + title,
            () -> launcher.doublesAsync(range, function, calls, doubles, doubleSums),
            () -> launcher.fastDoublesAsync(range, function, calls, doubles, doubleSums),
            doubleSums,
            i -> Functions.sum(function, calls, wide[i]));
      }
    }
  }

  private static void compare(
      Bench bench,
      String title,
      Supplier<Event> exact,
      Supplier<Event> fast,
      DeviceArray<?> out,
      IntToDoubleFunction expected) {
    fast.get().await();
    Check.CLOSE.sample("FAST " + title, out.download(), expected);
    String variant = exact.get().variant().orElseThrow();
    Check.CLOSE.sample(title, out.download(), expected);
    List<Timing> times = bench.race().brief().run(Bench.queued(exact), Bench.queued(fast));
    bench.report(new Row(title, variant, times.get(0), "FAST", times.get(1)));
  }
}
