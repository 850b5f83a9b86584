package dev.kiln.benchmarks.jobs;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.aparapi.AparapiMandelbrot;
import dev.kiln.benchmarks.measure.Check;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Counts the steps until each point of a square escapes. */
public final class Mandelbrot extends Job<int[]> {
  private static final int STEPS = 1000;

  private final int n;

  /** Covers the square with n x n points. */
  public Mandelbrot(int n) {
    super("mandelbrot", "" + n, n, n);
    this.n = n;
  }

  @Kernel
  static void mandelbrot(@Index int x, @Index int y, int w, int steps, int[] out) {
    float cr = 3f * x / w - 2f;
    float ci = 3f * y / w - 1.5f;
    float zr = 0;
    float zi = 0;
    int n = 0;
    while (n < steps && zr * zr + zi * zi <= 4f) {
      float t = zr * zr - zi * zi + cr;
      zi = 2f * zr * zi + ci;
      zr = t;
      n++;
    }
    out[y * w + x] = n;
  }

  @Kernel(math = MathMode.FAST)
  static void mandelbrotFast(@Index int x, @Index int y, int w, int steps, int[] out) {
    mandelbrot(x, y, w, steps, out);
  }

  @Override
  public List<Object> inputs() {
    return List.of(n, STEPS);
  }

  @Override
  public int[] newOutput() {
    return new int[n * n];
  }

  @Override
  public Supplier<Event> kiln(Uploads uploads, DeviceArray<int[]> out) {
    var launcher = new MandelbrotLauncher(uploads.device());
    Range range = range();
    return () -> launcher.mandelbrotAsync(range, n, STEPS, out);
  }

  @Override
  public Optional<Supplier<Event>> kilnFast(Uploads uploads, DeviceArray<int[]> out) {
    var launcher = new MandelbrotLauncher(uploads.device());
    Range range = range();
    return Optional.of(() -> launcher.mandelbrotFastAsync(range, n, STEPS, out));
  }

  @Override
  public AparapiKernel aparapi(int[] out) {
    return new AparapiMandelbrot(n, STEPS, out);
  }

  @Override
  public void stream(int[] out) {
    IntStream.range(0, n).parallel().forEach(y -> row(y, out));
  }

  @Override
  public IntToDoubleFunction expected() {
    int[] out = newOutput();
    return i -> {
      mandelbrot(i % n, i / n, n, STEPS, out);
      return out[i];
    };
  }

  /** Near the edge of the set, one rounding changes the count altogether. */
  @Override
  public Check inexact() {
    return new Check(0, 0.01);
  }

  private void row(int y, int[] out) {
    for (int x = 0; x < n; x++) {
      mandelbrot(x, y, n, STEPS, out);
    }
  }
}
