package dev.kiln.benchmarks.aparapi;

/** Adds a multiple of one vector to another. */
public final class AparapiSaxpy extends AparapiKernel {
  private final float a;
  private float[] x;
  private float[] y;

  /** Takes the arguments of the hand-written kernel. */
  public AparapiSaxpy(float a, float[] x, float[] y) {
    this.a = a;
    this.x = x;
    this.y = y;
  }

  /** Makes the next launch work on other arrays. */
  public void use(float[] x, float[] y) {
    this.x = x;
    this.y = y;
  }

  @Override
  public void run() {
    int i = getGlobalId();
    y[i] += a * x[i];
  }
}
