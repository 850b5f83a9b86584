package dev.kiln.benchmarks.suites;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.benchmarks.jobs.Mandelbrot;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Jvm;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.TemporaryFolder;
import dev.kiln.benchmarks.measure.Timing;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;

/** A process that finds its program in Kiln's cache, against the one that put it there. */
final class StartSuite {
  private static final int LIMIT_SECONDS = 60;

  private StartSuite() {}

  static void run(Bench bench) {
    List<Start> first = new ArrayList<>();
    List<Start> second = new ArrayList<>();
    for (int round = 0; round < bench.pick(3, 1); round++) {
      try (TemporaryFolder folder = TemporaryFolder.create()) {
        first.add(start(folder.path(), "first"));
        second.add(start(folder.path(), "second"));
      }
    }
    int firstCompiles = first.stream().mapToInt(Start::compiles).min().orElseThrow();
    int secondCompiles = second.stream().mapToInt(Start::compiles).max().orElseThrow();
    bench.report(
        new Row(
            "second process, compiles: " + secondCompiles,
            second.get(0).variant(),
            timing(second),
            "first process, compiles: " + firstCompiles,
            timing(first)));
    if (firstCompiles == 0 || secondCompiles > 0) {
      throw new IllegalStateException("The first process should compile, and the second not");
    }
  }

  private static Timing timing(List<Start> starts) {
    return Timing.of(starts.stream().map(Start::seconds).toList());
  }

  /** Gives the driver an empty cache of its own, so that only Kiln's can help. */
  private static Start start(Path folder, String name) {
    List<String> lines = new ArrayList<>();
    new Jvm()
        .property("kiln.cache", folder.resolve("kiln"))
        .environment(
            Map.of("CUDA_CACHE_DISABLE", "1", "POCL_CACHE_DIR", folder.resolve(name).toString()))
        .run(StartSuite.class, List.of(), LIMIT_SECONDS, lines::add);
    String[] words = lines.get(lines.size() - 1).split(" ", -1);
    return new Start(Double.parseDouble(words[0]), Integer.parseInt(words[1]), words[2]);
  }

  /** Prints the {@link Start} of this process. */
  public static void main(String[] args) {
    Logger logger = Logger.getLogger("dev.kiln");
    AtomicInteger compiles = new AtomicInteger();
    logger.setLevel(Level.FINE);
    logger.setFilter(
        entry -> {
          if (entry.getMessage().startsWith("Compiled ")) {
            compiles.incrementAndGet();
          }
          return true;
        });
    Mandelbrot job = new Mandelbrot(64);
    try (Uploads uploads = new Uploads(Device.best())) {
      DeviceArray<int[]> out = uploads.of(job.newOutput());
      long start = System.nanoTime();
      Event launch = job.kiln(uploads, out).get();
      launch.await();
      double seconds = (System.nanoTime() - start) * 1e-9;
      Check.EXACT.sample("Kiln", out.download(), job.expected());
      System.out.println(seconds + " " + compiles + " " + launch.variant().orElseThrow());
    } finally {
      // Loggers are held weakly, and a new one would lack the filter.
      Reference.reachabilityFence(logger);
    }
  }

  /** The first launch once the device is open, and how many programs the driver compiled for it. */
  private record Start(double seconds, int compiles, String variant) {}
}
