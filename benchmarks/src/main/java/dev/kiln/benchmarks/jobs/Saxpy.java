package dev.kiln.benchmarks.jobs;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.aparapi.AparapiSaxpy;
import dev.kiln.benchmarks.measure.Data;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Adds a multiple of one vector to another. */
public final class Saxpy extends Job<float[]> {
  private static final float A = 1.7f;

  private final float[] x;
  private final float[] y;

  /** Makes vectors of this length. */
  public Saxpy(int n) {
    super("saxpy", Data.power(n), n);
    x = Data.floats(n, 1);
    y = Data.floats(n, 2);
  }

  @Kernel
  static void saxpy(@Index int i, float a, float[] x, float[] y) {
    y[i] += a * x[i];
  }

  @Override
  public List<Object> inputs() {
    return List.of(A, x);
  }

  @Override
  public float[] newOutput() {
    return y.clone();
  }

  @Override
  public Supplier<Event> kiln(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new SaxpyLauncher(uploads.device());
    Range range = range();
    var xCopy = uploads.of(x);
    return () -> launcher.saxpyAsync(range, A, xCopy, out);
  }

  @Override
  public AparapiKernel aparapi(float[] out) {
    return new AparapiSaxpy(A, x, out);
  }

  @Override
  public void stream(float[] out) {
    IntStream.range(0, x.length).parallel().forEach(i -> saxpy(i, A, x, out));
  }

  @Override
  public IntToDoubleFunction expected() {
    return i -> y[i] + A * x[i];
  }
}
