package dev.kiln.benchmarks.jobs;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.benchmarks.aparapi.AparapiConvolve;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.measure.Data;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Applies a 5 x 5 filter to an image, with its edges clamped. */
public final class Convolve extends SquareJob {
  private final float[] filter = Data.floats(25, 2);
  private final float[] in;

  /** Makes an image of n x n. */
  public Convolve(int n) {
    super("convolve", n);
    in = Data.floats(n * n, 1);
  }

  @Kernel
  static void convolve(
      @Index int x, @Index int y, int w, int h, float[] filter, float[] in, float[] out) {
    float sum = 0;
    for (int j = -2; j <= 2; j++) {
      for (int i = -2; i <= 2; i++) {
        int row = Math.min(Math.max(y + j, 0), h - 1);
        int col = Math.min(Math.max(x + i, 0), w - 1);
        sum += filter[(j + 2) * 5 + i + 2] * in[row * w + col];
      }
    }
    out[y * w + x] = sum;
  }

  @Kernel(math = MathMode.FAST)
  static void convolveFast(
      @Index int x, @Index int y, int w, int h, float[] filter, float[] in, float[] out) {
    convolve(x, y, w, h, filter, in, out);
  }

  @Override
  public List<Object> inputs() {
    return List.of(n, n, filter, in);
  }

  @Override
  public Supplier<Event> kiln(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new ConvolveLauncher(uploads.device());
    Range range = range();
    var filterCopy = uploads.of(filter);
    var inCopy = uploads.of(in);
    return () -> launcher.convolveAsync(range, n, n, filterCopy, inCopy, out);
  }

  @Override
  public Optional<Supplier<Event>> kilnFast(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new ConvolveLauncher(uploads.device());
    Range range = range();
    var filterCopy = uploads.of(filter);
    var inCopy = uploads.of(in);
    return Optional.of(() -> launcher.convolveFastAsync(range, n, n, filterCopy, inCopy, out));
  }

  @Override
  public AparapiKernel aparapi(float[] out) {
    return new AparapiConvolve(n, n, filter, in, out);
  }

  @Override
  void item(int x, int y, float[] out) {
    convolve(x, y, n, n, filter, in, out);
  }

  @Override
  void row(int y, float[] out) {
    for (int x = 0; x < n; x++) {
      convolve(x, y, n, n, filter, in, out);
    }
  }
}
