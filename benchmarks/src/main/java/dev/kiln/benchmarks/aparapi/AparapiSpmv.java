package dev.kiln.benchmarks.aparapi;

/** Multiplies a sparse matrix by a vector. */
public final class AparapiSpmv extends AparapiKernel {
  private final int[] start;
  private final int[] column;
  private final float[] value;
  private final float[] x;
  private final float[] y;

  /** Takes the arguments of the hand-written kernel. */
  public AparapiSpmv(int[] start, int[] column, float[] value, float[] x, float[] y) {
    this.start = start;
    this.column = column;
    this.value = value;
    this.x = x;
    this.y = y;
  }

  @Override
  public void run() {
    int row = getGlobalId();
    float sum = 0;
    for (int k = start[row]; k < start[row + 1]; k++) {
      sum += value[k] * x[column[k]];
    }
    y[row] = sum;
  }
}
