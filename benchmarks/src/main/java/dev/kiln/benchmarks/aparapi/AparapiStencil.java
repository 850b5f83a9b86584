package dev.kiln.benchmarks.aparapi;

/** Averages the four neighbours of each inner point. */
public final class AparapiStencil extends AparapiKernel {
  private final int w;
  private final int h;
  private final float[] in;
  private final float[] out;

  /** Takes the arguments of the hand-written kernel. */
  public AparapiStencil(int w, int h, float[] in, float[] out) {
    this.w = w;
    this.h = h;
    this.in = in;
    this.out = out;
  }

  @Override
  public void run() {
    int x = getGlobalId(0);
    int y = getGlobalId(1);
    if (x > 0 && y > 0 && x < w - 1 && y < h - 1) {
      int i = y * w + x;
      out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - w] + in[i + w]);
    }
  }
}
