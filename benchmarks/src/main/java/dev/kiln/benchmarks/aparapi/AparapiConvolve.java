package dev.kiln.benchmarks.aparapi;

/** Applies a 5 x 5 filter. */
public final class AparapiConvolve extends AparapiKernel {
  private final int w;
  private final int h;
  private final float[] filter;
  private final float[] in;
  private final float[] out;

  /** Takes the arguments of the hand-written kernel. */
  public AparapiConvolve(int w, int h, float[] filter, float[] in, float[] out) {
    this.w = w;
    this.h = h;
    this.filter = filter;
    this.in = in;
    this.out = out;
  }

  @Override
  public void run() {
    int x = getGlobalId(0);
    int y = getGlobalId(1);
    float sum = 0;
    for (int j = -2; j <= 2; j++) {
      for (int i = -2; i <= 2; i++) {
        sum +=
            filter[(j + 2) * 5 + i + 2]
                * in[min(max(y + j, 0), h - 1) * w + min(max(x + i, 0), w - 1)];
      }
    }
    out[y * w + x] = sum;
  }
}
