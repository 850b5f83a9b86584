package dev.kiln.benchmarks.jobs;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.benchmarks.aparapi.AparapiKernel;
import dev.kiln.benchmarks.aparapi.AparapiTiledMatmul;
import dev.kiln.benchmarks.measure.Data;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Multiplies square matrices in tiles of 16 x 16 that a group shares. */
public final class TiledMatmul extends BarrierJob<float[]> {
  private final int n;
  private final float[] a;
  private final float[] b;

  /** Makes matrices of n x n. */
  public TiledMatmul(int n) {
    super("matmul_tiled", "" + n, n, n);
    this.n = n;
    a = Data.floats(n * n, 1);
    b = Data.floats(n * n, 2);
  }

  @Kernel(group = {16, 16})
  static void tiledMatmul(
      WorkItem item,
      @Local(256) float[] as,
      @Local(256) float[] bs,
      int n,
      float[] a,
      float[] b,
      float[] c) {
    int x = item.localId(0);
    int y = item.localId(1);
    int col = item.globalId(0);
    int row = item.globalId(1);
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
      as[y * 16 + x] = a[row * n + t + x];
      bs[y * 16 + x] = b[(t + y) * n + col];
      item.barrier();
      for (int k = 0; k < 16; k++) {
        sum = Math.fma(as[y * 16 + k], bs[k * 16 + x], sum);
      }
      item.barrier();
    }
    c[row * n + col] = sum;
  }

  @Override
  public List<Object> inputs() {
    return List.of(n, a, b);
  }

  @Override
  public float[] newOutput() {
    return new float[n * n];
  }

  @Override
  public Supplier<Event> kiln(Uploads uploads, DeviceArray<float[]> out) {
    var launcher = new TiledMatmulLauncher(uploads.device());
    Range range = range();
    var aCopy = uploads.of(a);
    var bCopy = uploads.of(b);
    return () -> launcher.tiledMatmulAsync(range, n, aCopy, bCopy, out);
  }

  @Override
  public AparapiKernel aparapi(float[] out) {
    return new AparapiTiledMatmul(n, a, b, out);
  }

  @Override
  public void stream(float[] out) {
    loops(out);
  }

  @Override
  public IntToDoubleFunction expected() {
    return i -> {
      float sum = 0;
      for (int k = 0; k < n; k++) {
        sum = Math.fma(a[i / n * n + k], b[k * n + i % n], sum);
      }
      return sum;
    };
  }

  @Override
  public void loops(float[] out) {
    int tiles = n / 16;
    IntStream.range(0, tiles * tiles)
        .parallel()
        .forEach(g -> tile(g % tiles * 16, g / tiles * 16, out));
  }

  private void tile(int left, int top, float[] out) {
    float[] as = new float[GROUP];
    float[] bs = new float[GROUP];
    float[] sums = new float[GROUP];
    for (int t = 0; t < n; t += 16) {
      for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 16; x++) {
          as[y * 16 + x] = a[(top + y) * n + t + x];
          bs[y * 16 + x] = b[(t + y) * n + left + x];
        }
      }
      for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 16; x++) {
          float sum = sums[y * 16 + x];
          for (int k = 0; k < 16; k++) {
            sum = Math.fma(as[y * 16 + k], bs[k * 16 + x], sum);
          }
          sums[y * 16 + x] = sum;
        }
      }
    }
    for (int y = 0; y < 16; y++) {
      System.arraycopy(sums, y * 16, out, (top + y) * n + left, 16);
    }
  }
}
