package dev.kiln.benchmarks.jobs;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.aparapi.AparapiSpmv;
import dev.kiln.benchmarks.measure.Data;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Multiplies a sparse matrix in compressed rows by a vector. */
public final class Spmv extends Job<float[]> {
  private static final int ENTRIES = 16;

  private final int[] start;
  private final int[] column;
  private final float[] value;
  private final float[] x;

  /** Makes n rows with their entries in random columns. */
  public Spmv(int n) {
    super("spmv", Data.power(n), n);
    start = IntStream.rangeClosed(0, n).map(row -> row * ENTRIES).toArray();
    column = Data.ints(n * ENTRIES, 1, n);
    value = Data.floats(n * ENTRIES, 2);
    x = Data.floats(n, 3);
  }

  @Kernel
  static void spmv(@Index int row, int[] start, int[] column, float[] value, float[] x, float[] y) {
    float sum = 0;
    for (int k = start[row]; k < start[row + 1]; k++) {
      sum += value[k] * x[column[k]];
    }
    y[row] = sum;
  }

  @Override
  public List<Object> inputs() {
    return List.of(start, column, value, x);
  }

  @Override
  public float[] newOutput() {
    return new float[x.length];
  }

  @Override
  public Supplier<Event> kiln(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new SpmvLauncher(uploads.device());
    Range range = range();
    var startCopy = uploads.of(start);
    var columnCopy = uploads.of(column);
    var valueCopy = uploads.of(value);
    var xCopy = uploads.of(x);
    return () -> launcher.spmvAsync(range, startCopy, columnCopy, valueCopy, xCopy, out);
  }

  @Override
  public AparapiKernel aparapi(float[] out) {
    return new AparapiSpmv(start, column, value, x, out);
  }

  @Override
  public void stream(float[] out) {
    IntStream.range(0, x.length).parallel().forEach(i -> spmv(i, start, column, value, x, out));
  }

  @Override
  public IntToDoubleFunction expected() {
    float[] out = newOutput();
    return i -> {
      spmv(i, start, column, value, x, out);
      return out[i];
    };
  }
}
