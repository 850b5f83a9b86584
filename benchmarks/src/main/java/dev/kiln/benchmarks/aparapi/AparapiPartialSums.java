package dev.kiln.benchmarks.aparapi;

/** Sums a vector to one value for each group. */
public final class AparapiPartialSums extends AparapiKernel {
  private final int n;
  private final float[] x;
  private final float[] partial;
  @Local private final float[] sums = new float[256];

  /** Takes the arguments of the hand-written kernel. */
  public AparapiPartialSums(int n, float[] x, float[] partial) {
    this.n = n;
    this.x = x;
    this.partial = partial;
  }

  @Override
  public void run() {
    int l = getLocalId();
    float sum = 0;
    for (int i = getGlobalId(); i < n; i += getGlobalSize()) {
      sum += x[i];
    }
    sums[l] = sum;
    for (int step = 128; step > 0; step >>= 1) {
      localBarrier();
      if (l < step) {
        sums[l] += sums[l + step];
      }
    }
    if (l == 0) {
      partial[getGroupId()] = sums[0];
    }
  }
}
