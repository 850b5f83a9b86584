package dev.kiln.examples.spectral;

/** The rates of the Gray-Scott model. They change across the dish, and the pattern with them. */
final class Chemistry {
  /** The length of a step. The reaction takes it one unit of time after another. */
  static final int STEP = 4;

  static final double DIFFUSION_U = 0.21;
  static final double DIFFUSION_V = 0.105;

  private Chemistry() {}

  static double feed(int y, int n) {
    return 0.029 + 0.014 * Math.abs(y - n / 2.0) / n;
  }

  static double kill(int x, int n) {
    return 0.0565 + 0.012 * Math.abs(x - n / 2.0) / n;
  }
}
