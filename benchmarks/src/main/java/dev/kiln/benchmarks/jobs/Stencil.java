package dev.kiln.benchmarks.jobs;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.aparapi.AparapiStencil;
import dev.kiln.benchmarks.measure.Data;
import java.util.List;
import java.util.function.Supplier;

/** Averages the four neighbours of each inner point of a grid. */
public final class Stencil extends SquareJob {
  private final float[] in;

  /** Makes a grid of n x n. */
  public Stencil(int n) {
    super("stencil", n);
    in = Data.floats(n * n, 1);
  }

  @Kernel
  static void stencil(@Index int x, @Index int y, int w, int h, float[] in, float[] out) {
    if (x == 0 || y == 0 || x == w - 1 || y == h - 1) {
      return;
    }
    int i = y * w + x;
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
  }

  @Override
  public List<Object> inputs() {
    return List.of(n, n, in);
  }

  @Override
  public Supplier<Event> kiln(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new StencilLauncher(uploads.device());
    Range range = range();
    var inCopy = uploads.of(in);
    return () -> launcher.stencilAsync(range, n, n, inCopy, out);
  }

  @Override
  public AparapiKernel aparapi(float[] out) {
    return new AparapiStencil(n, n, in, out);
  }

  @Override
  void item(int x, int y, float[] out) {
    stencil(x, y, n, n, in, out);
  }

  @Override
  void row(int y, float[] out) {
    for (int x = 0; x < n; x++) {
      stencil(x, y, n, n, in, out);
    }
  }
}
