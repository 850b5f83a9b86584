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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.logging.Level;
import java.util.logging.Logger;

/** First launches, in a process that fills Kiln's cache and in one that finds it filled. */
final class StartSuite {
  private static final int LIMIT_SECONDS = 60;
  private static final double REPLAN_SECONDS = 0.3;

  /** Loggers are held weakly, and a new one would lack the filter. */
  private static final Logger LOGGER = Logger.getLogger("dev.kiln");

  /** What a process launches. */
  private enum Work {
    MANDELBROT,
    /** A filter whose arrays are distinct, as the build assumed. */
    APART,
    /** The same with one array passed twice, for which the runtime plans it again. */
    IN_PLACE
  }

  /** The first launch once the device is open, and the part of it that the driver's build took. */
  private record Start(
      double seconds, double building, boolean compiled, boolean planned, String variant) {}

  /** The processes that found the cache empty, and those that came after them. */
  private record Starts(List<Start> first, List<Start> second) {}

  private StartSuite() {}

  static void run(Bench bench) {
    Starts plain = starts(bench, Work.MANDELBROT);
    bench.report(
        row("second process", plain.second(), "first process", plain.first(), Start::seconds));
    Starts apart = starts(bench, Work.APART);
    Starts inPlace = starts(bench, Work.IN_PLACE);
    ToDoubleFunction<Start> kiln = start -> start.seconds() - start.building();
    String rival = "the build's plan";
    Row planned =
        row("planned again, less the driver", inPlace.first(), rival, apart.first(), kiln);
    bench.report(planned.atMost(REPLAN_SECONDS / planned.time().median()));
    bench.report(
        row("cached plan, less the driver", inPlace.second(), rival, apart.second(), kiln));
  }

  private static Row row(
      String job,
      List<Start> ours,
      String rival,
      List<Start> theirs,
      ToDoubleFunction<Start> time) {
    return new Row(
        job,
        ours.get(0).variant(),
        Timing.of(ours.stream().map(time::applyAsDouble).toList()),
        rival,
        Timing.of(theirs.stream().map(time::applyAsDouble).toList()));
  }

  private static Starts starts(Bench bench, Work work) {
    var starts = new Starts(new ArrayList<>(), new ArrayList<>());
    for (int round = 0; round < bench.pick(3, 1); round++) {
      try (TemporaryFolder folder = TemporaryFolder.create()) {
        Start first = start(work, folder.path(), "first");
        Start second = start(work, folder.path(), "second");
        if (!first.compiled()
            || first.planned() != (work == Work.IN_PLACE)
            || second.compiled()
            || second.planned()) {
          throw new IllegalStateException(work + " gave " + first + " and then " + second);
        }
        starts.first().add(first);
        starts.second().add(second);
      }
    }
    return starts;
  }

  /** Gives the driver an empty cache of its own, so that only Kiln's can help. */
  private static Start start(Work work, Path folder, String name) {
    List<String> lines = new ArrayList<>();
    new Jvm()
        .property("kiln.cache", folder.resolve("kiln"))
        .environment(
            Map.of("CUDA_CACHE_DISABLE", "1", "POCL_CACHE_DIR", folder.resolve(name).toString()))
        .run(StartSuite.class, List.of(work.name()), LIMIT_SECONDS, lines::add);
    String[] words = lines.get(lines.size() - 1).split(" ", -1);
    return new Start(
        Double.parseDouble(words[0]),
        Double.parseDouble(words[1]),
        Boolean.parseBoolean(words[2]),
        Boolean.parseBoolean(words[3]),
        words[4]);
  }

  /** Prints the {@link Start} of this process. */
  public static void main(String[] args) {
    Work work = Work.valueOf(args[0]);
    try (Uploads uploads = new Uploads(Device.best())) {
      if (work == Work.MANDELBROT) {
        Mandelbrot job = new Mandelbrot(64);
        DeviceArray<int[]> out = uploads.of(job.newOutput());
        measure(() -> job.kiln(uploads, out).get());
        Check.EXACT.sample("Kiln", out.download(), job.expected());
      } else {
        var job = new AddedBlur(uploads, work == Work.IN_PLACE);
        measure(job::start);
        job.check();
      }
    }
  }

  private static void measure(Supplier<Event> launcher) {
    Map<String, Long> logged = new ConcurrentHashMap<>();
    LOGGER.setLevel(Level.FINE);
    LOGGER.setFilter(
        entry -> {
          logged.put(entry.getMessage().split(" ", 2)[0], System.nanoTime());
          return true;
        });
    long start = System.nanoTime();
    Event launch = launcher.get();
    launch.await();
    long end = System.nanoTime();
    long built = logged.getOrDefault("Compiled", logged.getOrDefault("Loaded", end));
    System.out.printf(
        "%s %s %s %s %s%n",
        (end - start) * 1e-9,
        (built - logged.getOrDefault("Building", built)) * 1e-9,
        logged.containsKey("Compiled"),
        logged.containsKey("Planning"),
        launch.variant().orElseThrow());
  }
}
