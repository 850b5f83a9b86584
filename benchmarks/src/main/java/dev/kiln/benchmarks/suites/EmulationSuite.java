package dev.kiln.benchmarks.suites;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.benchmarks.jobs.Job;
import dev.kiln.benchmarks.jobs.Matmul;
import dev.kiln.benchmarks.jobs.Nbody;
import dev.kiln.benchmarks.jobs.Saxpy;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Jvm;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What it costs to do without each feature of a device. A device keeps its features for the life of
 * a JVM, so each side runs in its own.
 */
final class EmulationSuite {
  private static final int LIMIT_SECONDS = 600;
  private static final Map<String, Double> TARGETS =
      Map.of("subnormals saxpy", 1.05, "subnormals matmul", 3.0, "doubles saxpy", 1.5);

  private final Bench bench;
  private final Uploads uploads;

  private EmulationSuite(Bench bench, Uploads uploads) {
    this.bench = bench;
    this.uploads = uploads;
  }

  static void run(Bench bench) {
    List<String> features = List.of("subnormals", "division", "doubles", "atomics64");
    for (String feature : features.subList(0, bench.pick(features.size(), 1))) {
      Map<String, Timing> own = measure(bench, feature, "");
      measure(bench, feature, feature)
          .forEach(
              (title, time) -> {
                var row =
                    new Row(
                        title,
                        "emulated " + feature,
                        time,
                        "native",
                        Objects.requireNonNull(own.get(title)));
                Double target = TARGETS.get(feature + " " + title.replaceFirst(" .*", ""));
                bench.report(target == null ? row : row.atMost(target));
              });
    }
  }

  private static Map<String, Timing> measure(Bench bench, String feature, String emulated) {
    Map<String, Timing> times = new LinkedHashMap<>();
    new Jvm()
        .property("kiln.emulate", emulated)
        .run(
            EmulationSuite.class,
            List.of(bench.size().name(), feature),
            LIMIT_SECONDS,
            line -> {
              String[] cells = line.split("\t", -1);
              if (cells.length == 4) {
                times.put(
                    cells[0],
                    new Timing(
                        Double.parseDouble(cells[1]),
                        Double.parseDouble(cells[2]),
                        Integer.parseInt(cells[3])));
              }
            });
    return times;
  }

  /** Prints the title and the timing of each job of a feature. */
  public static void main(String[] args) {
    var bench = new Bench(Size.valueOf(args[0]), Pattern.compile(""));
    try (Uploads uploads = new Uploads(bench.device())) {
      new EmulationSuite(bench, uploads).timeAll(args[1]);
    }
  }

  private void timeAll(String feature) {
    var launcher = new EmulatedLauncher(bench.device());
    float[] x = Data.floats(bench.elements(), 1);
    Range all = Range.of(x.length);
    String size = " " + Data.power(x.length);
    if (feature.equals("subnormals") || feature.equals("division")) {
      DeviceArray<float[]> in = uploads.of(x);
      DeviceArray<float[]> out = uploads.of(x);
      if (feature.equals("subnormals")) {
        time(new Saxpy(x.length));
        time(new Matmul(bench.pick(4096, 64)));
        time("sin" + size, () -> launcher.floatSineAsync(all, in, out), out, i -> Math.sin(x[i]));
      }
      time(
          "x / sqrt(x * x + 1)" + size,
          () -> launcher.normaliseAsync(all, in, out),
          out,
          i -> x[i] / Math.hypot(x[i], 1));
      time(new Nbody(bench.pick(1 << 16, 256)));
      return;
    }
    double[] wide = IntStream.range(0, x.length).mapToDouble(i -> x[i] / 3.0).toArray();
    DeviceArray<double[]> in = uploads.of(wide);
    if (feature.equals("doubles")) {
      DeviceArray<double[]> out = uploads.of(wide);
      time("saxpy" + size, () -> launcher.saxpyAsync(all, 1.7, in, out), out, i -> 2.7 * wide[i]);
      time("sin" + size, () -> launcher.sineAsync(all, in, out), out, i -> Math.sin(wide[i]));
      int n = bench.pick(2048, 64);
      DeviceArray<double[]> c = uploads.of(new double[n * n]);
      time(
          "matmul " + n,
          () -> launcher.matmulAsync(Range.of(n, n), n, in, c),
          c,
          i ->
              IntStream.range(0, n)
                  .mapToDouble(k -> wide[i / n * n + k] * wide[k * n + i % n])
                  .sum());
      return;
    }
    long[] expected = new long[1 << 12];
    IntStream.range(0, x.length).forEach(i -> Emulated.histogram(i, x, expected));
    DeviceArray<float[]> keys = uploads.of(x);
    DeviceArray<long[]> sums = uploads.of(new long[expected.length]);
    time(
        "long histogram" + size,
        () -> launcher.histogramAsync(all, keys, sums),
        sums,
        i -> (double) expected[i]);
    DeviceArray<double[]> total = uploads.of(new double[1]);
    double sum = IntStream.range(0, x.length).mapToDouble(i -> wide[i]).sum();
    time(
        "double total[0] += x[i]" + size,
        () -> launcher.totalAsync(all, in, total),
        total,
        i -> sum);
  }

  private <A> void time(Job<A> job) {
    DeviceArray<A> out = uploads.of(job.newOutput());
    time(job.title(), job.kiln(uploads, out), out, job.expected());
  }

  private void time(
      String title, Supplier<Event> launch, DeviceArray<?> out, IntToDoubleFunction expected) {
    launch.get().await();
    Check.CLOSE.sample(title, out.download(), expected);
    Timing time = bench.race().run(Bench.queued(launch)).get(0);
    System.out.println(title + "\t" + time.median() + "\t" + time.spread() + "\t" + time.samples());
  }
}
