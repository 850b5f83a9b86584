package dev.kiln.benchmarks.aparapi;

/** Counts the steps until each point escapes. */
public final class AparapiMandelbrot extends AparapiKernel {
  private final int w;
  private final int steps;
  private final int[] out;

  /** Takes the arguments of the hand-written kernel. */
  public AparapiMandelbrot(int w, int steps, int[] out) {
    this.w = w;
    this.steps = steps;
    this.out = out;
  }

  @Override
  public void run() {
    int x = getGlobalId(0);
    int y = getGlobalId(1);
    float cr = 3f * x / w - 2f;
    float ci = 3f * y / w - 1.5f;
    float zr = 0;
    float zi = 0;
    int n = 0;
    while (n < steps && zr * zr + zi * zi <= 4f) {
      float t = zr * zr - zi * zi + cr;
      zi = 2f * zr * zi + ci;
      zr = t;
      n++;
    }
    out[y * w + x] = n;
  }
}
