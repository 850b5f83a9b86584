package dev.kiln.benchmarks.suites;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Contender;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.measure.Timing;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** JTP's kernels get their inner loops' bounds at the launch, and the streams have constants. */
final class FilterSuite {
  private static final int TAPS = 8;
  private static final int RADIUS = 2;

  private FilterSuite() {}

  @Kernel
  static void counted(@Index int i, int taps, float[] weights, float[] in, float[] out) {
    float sum = 0;
    for (int k = 0; k < taps; k++) {
      sum += weights[k] * in[i + k];
    }
    out[i] = sum;
  }

  @Kernel
  static void whole(@Index int i, float[] weights, float[] in, float[] out) {
    float sum = 0;
    for (int k = 0; k < weights.length; k++) {
      sum += weights[k] * in[i + k];
    }
    out[i] = sum;
  }

  @Kernel
  static void box(@Index int x, @Index int y, int radius, int width, float[] in, float[] out) {
    float sum = 0;
    for (int j = 0; j <= 2 * radius; j++) {
      for (int i = 0; i <= 2 * radius; i++) {
        sum += in[(y + j) * width + x + i];
      }
    }
    out[y * width + x] = sum;
  }

  static void run(Bench bench) {
    int width = bench.pick(2048, 64);
    int n = width * width;
    float[] weights = Data.floats(TAPS, 1);
    float[] in = Data.floats(n + 2 * RADIUS * (width + TAPS), 2);
    var launcher = new FilterSuiteLauncher(Device.jtp());
    // One stream serves every row, since the JIT inlines nothing once it has met several.
    Consumer<float[]> filter =
        out ->
            IntStream.range(0, n)
                .parallel()
                .forEach(
                    i -> {
                      float sum = 0;
                      for (int k = 0; k < TAPS; k++) {
                        sum += weights[k] * in[i + k];
                      }
                      out[i] = sum;
                    });
    compare(
        bench,
        "8 taps, an argument",
        n,
        out -> launcher.counted(Range.of(n), TAPS, weights, in, out),
        filter);
    compare(
        bench,
        "8 taps, an array's length",
        n,
        out -> launcher.whole(Range.of(n), weights, in, out),
        filter);
    compare(
        bench,
        "5 x 5 box, its radius an argument",
        n,
        out -> launcher.box(Range.of(width, width), RADIUS, width, in, out),
        out ->
            IntStream.range(0, width)
                .parallel()
                .forEach(
                    y -> {
                      for (int x = 0; x < width; x++) {
                        box(x, y, RADIUS, width, in, out);
                      }
                    }));
  }

  private static void compare(
      Bench bench, String title, int n, Consumer<float[]> kiln, Consumer<float[]> stream) {
    float[] out = new float[n];
    float[] expected = new float[n];
    List<Timing> times =
        bench
            .race()
            .forLaunches()
            .run(
                Contender.blocking(() -> kiln.accept(out)),
                Contender.blocking(() -> stream.accept(expected)));
    Check.EXACT.whole("JTP", out, expected);
    bench.report(
        new Row(title, "java", times.get(0), "parallel stream", times.get(1)).atMost(1.05));
  }
}
