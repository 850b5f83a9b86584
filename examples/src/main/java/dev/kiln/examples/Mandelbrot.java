package dev.kiln.examples;

import dev.kiln.Index;
import dev.kiln.Kernel;

/** Paints the Mandelbrot set. */
final class Mandelbrot {
  private static final int STEPS = 500;

  private Mandelbrot() {}

  /**
   * The body of a loop over the pixels. Kiln generates {@code MandelbrotLauncher.paint} from it.
   */
  @Kernel
  static void paint(@Index int x, @Index int y, int width, int height, int[] pixels) {
    float scale = 3.2f / width;
    int steps = escape(x * scale - 2.25f, (y - height / 2f) * scale);
    pixels[y * width + x] = steps == STEPS ? 0 : colour(steps);
  }

  private static int escape(float cr, float ci) {
    float zr = 0;
    float zi = 0;
    int steps = 0;
    while (steps < STEPS && zr * zr + zi * zi <= 4) {
      float next = zr * zr - zi * zi + cr;
      zi = 2 * zr * zi + ci;
      zr = next;
      steps++;
    }
    return steps;
  }

  /** Glows from red through yellow to white. */
  private static int colour(int steps) {
    int heat = (int) (75 * (float) Math.sqrt(steps)) - 60;
    return channel(heat) << 16 | channel(heat - 200) << 8 | channel(heat - 450);
  }

  private static int channel(int value) {
    return Math.min(Math.max(value, 0), 255);
  }
}
