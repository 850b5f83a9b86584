package dev.kiln.benchmarks.library;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.benchmarks.measure.Data;
import dev.kiln.kernels.Fft;
import dev.kiln.kernels.FftShape;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Forward transforms of complex floats, out of place. */
final class FftJobs {
  /** The outputs that are compared with their defining sums, each of which reads a whole input. */
  private static final int PROBES = 6;

  private FftJobs() {}

  static Supplier<Event> batch(Stage stage, List<Integer> sizes) {
    return transform(stage, FftShape.of(sizes.get(1)).withBatch(sizes.get(0)), 1, sizes.get(1));
  }

  static Supplier<Event> grid(Stage stage, List<Integer> sizes) {
    return transform(stage, FftShape.of(sizes.get(0), sizes.get(1)), sizes.get(0), sizes.get(1));
  }

  private static Supplier<Event> transform(Stage stage, FftShape shape, int rows, int columns) {
    Fft<float[]> fft = stage.open(Fft::ofFloat).on(stage.queue());
    float[] x = Data.floats(shape.extent(), 1);
    DeviceArray<float[]> in = stage.upload(x);
    DeviceArray<float[]> output = stage.zeros(float[].class, x.length);
    double typical = Math.sqrt(rows * columns);
    return stage.checked(
        () -> fft.forwardAsync(shape, in, output),
        output,
        out -> {
          for (int at : Data.ints(PROBES, 2, x.length)) {
            Check.CLOSE.value("fft", out[at] / typical, definition(x, rows, columns, at) / typical);
          }
        });
  }

  /** One real or imaginary part of the output. */
  private static double definition(float[] x, int rows, int columns, int at) {
    int size = rows * columns;
    int first = at / 2 / size * size;
    long down = at / 2 % size / columns;
    long across = at / 2 % columns;
    return IntStream.range(0, size)
        .parallel()
        .mapToDouble(
            i -> {
              double turns =
                  (double) (i / columns * down % rows) / rows
                      + (double) (i % columns * across % columns) / columns;
              // A quarter turn more brings the imaginary part to the real axis.
              double angle = 2 * Math.PI * (turns + at % 2 * 0.25);
              return x[2 * (first + i)] * Math.cos(angle)
                  + x[2 * (first + i) + 1] * Math.sin(angle);
            })
        .sum();
  }
}
