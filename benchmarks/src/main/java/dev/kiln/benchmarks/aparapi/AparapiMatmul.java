package dev.kiln.benchmarks.aparapi;

/** Multiplies square matrices. */
public final class AparapiMatmul extends AparapiKernel {
  private final int n;
  private final float[] a;
  private final float[] b;
  private final float[] c;

  /** Takes the arguments of the hand-written kernel. */
  public AparapiMatmul(int n, float[] a, float[] b, float[] c) {
    this.n = n;
    this.a = a;
    this.b = b;
    this.c = c;
  }

  @Override
  public void run() {
    int col = getGlobalId(0);
    int row = getGlobalId(1);
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * b[k * n + col];
    }
    c[row * n + col] = sum;
  }
}
