package dev.kiln.benchmarks.suites;

import dev.kiln.DeviceArray;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Contender;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import dev.kiln.benchmarks.opencl.RawBuffer;
import dev.kiln.benchmarks.opencl.RawDevice;
import dev.kiln.benchmarks.opencl.RawKernel;
import dev.kiln.benchmarks.opencl.RawLaunch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** The host's cost of a program that launches many short kernels on many arrays, and then waits. */
final class ProgramSuite {
  private static final int N = 1024;
  private static final int KERNELS = 10;
  private static final int ARRAYS = 200;
  private static final int RUNS = 20;

  /** The first arrays hold indexes, and are never written. */
  private static final int INDEXES = 20;

  private record Pair(DeviceArray<int[]> kiln, RawBuffer raw) {}

  /** One launch, in Kiln and as the name and the arguments of a hand-written kernel. */
  private record Step(Runnable kiln, String name, List<Object> arguments) {
    Step(Runnable kiln, String name, Object... arguments) {
      this(kiln, "layer_" + name, List.of(arguments));
    }
  }

  private ProgramSuite() {}

  static void run(Bench bench) {
    RawDevice raw = bench.raw();
    var arrays = new ArrayList<Pair>();
    try (Uploads uploads = new Uploads(bench.device())) {
      for (int i = 0; i < ARRAYS; i++) {
        int[] values = Data.ints(N, i, N);
        arrays.add(new Pair(uploads.of(values), raw.upload(values)));
      }
      var layers = new LayersLauncher(bench.device());
      var random = new Random(1);
      List<Step> steps =
          IntStream.range(0, bench.pick(300, 30))
              .mapToObj(i -> step(layers, i, arrays, random))
              .toList();
      Runnable launches = () -> steps.forEach(step -> step.kiln().run());
      Runnable finish = bench.device().queue()::finish;
      Contender kiln = inTurn(List.of(launches, finish));
      Contender setting = setting(raw, steps);
      check(kiln, setting, arrays);

      try (Recording recording = bench.device().queue().record(launches)) {
        Contender recorded = Contender.blocking(recording::run);
        List<Runnable> set =
            steps.stream()
                .<Runnable>map(
                    step ->
                        launch(raw.kernel(step.name(), true, step.arguments().toArray()))::enqueue)
                .toList();
        Contender preset = inTurn(List.of(() -> set.forEach(Runnable::run), raw::finish));
        check(recorded, preset, arrays);
        Contender unwaited = Contender.blocking(() -> Bench.queued(recording::runAsync).run(RUNS));
        Contender presetUnwaited =
            Contender.blocking(
                () -> {
                  for (int run = 0; run < RUNS; run++) {
                    set.forEach(Runnable::run);
                  }
                  raw.finish();
                });

        List<Timing> times =
            bench
                .race()
                .forLaunches()
                .run(kiln, setting, recorded, preset, unwaited, presetUnwaited);
        String title = "%d launches of %d kernels".formatted(steps.size(), KERNELS);
        bench.report(
            new Row(title, "several", times.get(0), "JOCL, setting arguments", times.get(1))
                .atMost(1.15));
        String rival = "JOCL, arguments set";
        bench.report(
            new Row("as a recording", "several", times.get(2), rival, times.get(3)).atMost(1.05));
        bench.report(
            new Row(
                    RUNS + " runs of it, and one wait",
                    "several",
                    times.get(4),
                    rival,
                    times.get(5))
                .atMost(1.05));
      }
    } finally {
      arrays.forEach(array -> array.raw().close());
    }
  }

  /** Each reads what the one before wrote, and other arrays at random. */
  private static Step step(LayersLauncher layers, int number, List<Pair> arrays, Random random) {
    int data = ARRAYS - INDEXES;
    Pair at = arrays.get(number / KERNELS % INDEXES);
    Pair x = arrays.get(INDEXES + number % data);
    Pair out = arrays.get(INDEXES + (number + 1) % data);
    Pair y = arrays.get(INDEXES + (number + random.nextInt(2, data)) % data);
    int a = 3 + 2 * random.nextInt(8);
    Range range = Range.of(N);
    return switch (number % KERNELS) {
      case 0 ->
          new Step(
              () -> layers.embedAsync(range, at.kiln, x.kiln, out.kiln),
              "embed",
              at.raw,
              x.raw,
              out.raw);
      case 1 ->
          new Step(
              () -> layers.addAsync(range, x.kiln, y.kiln, out.kiln), "add", x.raw, y.raw, out.raw);
      case 2 ->
          new Step(() -> layers.scaleAsync(range, a, x.kiln, out.kiln), "scale", a, x.raw, out.raw);
      case 3 ->
          new Step(
              () -> layers.gateAsync(range, x.kiln, y.kiln, out.kiln),
              "gate",
              x.raw,
              y.raw,
              out.raw);
      case 4 ->
          new Step(
              () -> layers.routeAsync(range, at.kiln, x.kiln, y.kiln, out.kiln),
              "route",
              at.raw,
              x.raw,
              y.raw,
              out.raw);
      case 5 ->
          new Step(
              () -> layers.rotateAsync(range, a, x.kiln, out.kiln), "rotate", a, x.raw, out.raw);
      case 6 ->
          new Step(
              () -> layers.smoothAsync(range, N, x.kiln, out.kiln), "smooth", N, x.raw, out.raw);
      case 7 ->
          new Step(
              () -> layers.divideAsync(range, at.kiln, x.kiln, out.kiln),
              "divide",
              at.raw,
              x.raw,
              out.raw);
      case 8 ->
          new Step(
              () -> layers.mirrorAsync(range, N, x.kiln, out.kiln), "mirror", N, x.raw, out.raw);
      default ->
          new Step(
              () -> layers.accumulateAsync(range, a, x.kiln, out.kiln),
              "accumulate",
              a,
              x.raw,
              out.raw);
    };
  }

  /** Ten kernel objects, which get their arguments before each launch. */
  private static Contender setting(RawDevice raw, List<Step> steps) {
    Map<String, RawKernel> kernels = new HashMap<>();
    var calls = new ArrayList<Runnable>();
    for (Step step : steps) {
      RawKernel kernel = kernels.computeIfAbsent(step.name(), name -> raw.kernel(name, true));

      calls.add(kernel.setting(step.arguments().toArray()));
      calls.add(launch(kernel)::enqueue);
    }
    calls.add(raw::finish);
    return inTurn(calls);
  }

  private static RawLaunch launch(RawKernel kernel) {
    return kernel.over(new int[] {N}, 256);
  }

  private static Contender inTurn(List<Runnable> calls) {
    return Contender.blocking(() -> calls.forEach(Runnable::run));
  }

  private static void check(Contender kiln, Contender rival, List<Pair> arrays) {
    kiln.run(2);
    rival.run(2);
    int[] expected = new int[N];
    for (Pair array : arrays) {
      array.raw().read(expected);
      Check.EXACT.whole("Kiln", array.kiln().download(), expected);
    }
  }
}
