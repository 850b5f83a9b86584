package dev.kiln.benchmarks.aparapi;

/** Multiplies square matrices in tiles of local memory. */
public final class AparapiTiledMatmul extends AparapiKernel {
  private final int n;
  private final float[] a;
  private final float[] b;
  private final float[] c;
  @Local private final float[] as = new float[256];
  @Local private final float[] bs = new float[256];

  /** Takes the arguments of the hand-written kernel. */
  public AparapiTiledMatmul(int n, float[] a, float[] b, float[] c) {
    this.n = n;
    this.a = a;
    this.b = b;
    this.c = c;
  }

  @Override
  public void run() {
    int x = getLocalId(0);
    int y = getLocalId(1);
    int col = getGlobalId(0);
    int row = getGlobalId(1);
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
      as[y * 16 + x] = a[row * n + t + x];
      bs[y * 16 + x] = b[(t + y) * n + col];
      localBarrier();
      for (int k = 0; k < 16; k++) {
        sum = fma(as[y * 16 + k], bs[k * 16 + x], sum);
      }
      localBarrier();
    }
    c[row * n + col] = sum;
  }
}
