package dev.kiln.examples.paint;

import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/** A picture under construction. */
public final class Canvas {
  private final int width;
  private final int height;
  private final int[] pixels;

  /** Gives each pixel the {@code 0xRRGGBB} of a function of x and y. */
  public Canvas(int width, int height, IntBinaryOperator colour) {
    this.width = width;
    this.height = height;
    pixels = new int[width * height];
    Arrays.parallelSetAll(pixels, i -> colour.applyAsInt(i % width, i / width));
  }

  /** Paints a disc with a soft edge. */
  public void dot(double x, double y, double radius, int colour, double opacity) {
    disc(x, y, radius, opacity, (dx, dy) -> colour);
  }

  /** Paints a ball, lit from the upper left. */
  public void ball(double x, double y, double radius, int colour) {
    disc(
        x,
        y,
        radius,
        1,
        (dx, dy) -> {
          double dz = Math.sqrt(Math.max(0, 1 - dx * dx - dy * dy));
          double light = Math.min(Math.max(-0.4 * dx - 0.55 * dy + 0.73 * dz, 0), 1);
          int matte = Palette.mix(0, colour, 0.3 + 0.7 * light);
          return Palette.mix(matte, 0xFFFFFF, 0.6 * Math.pow(light, 24));
        });
  }

  private void disc(double x, double y, double radius, double opacity, Shader shader) {
    int right = Math.min((int) (x + radius + 1), width - 1);
    int bottom = Math.min((int) (y + radius + 1), height - 1);
    for (int row = Math.max((int) (y - radius - 1), 0); row <= bottom; row++) {
      for (int col = Math.max((int) (x - radius - 1), 0); col <= right; col++) {
        double dx = col + 0.5 - x;
        double dy = row + 0.5 - y;
        double cover = Math.min(radius + 0.5 - Math.sqrt(dx * dx + dy * dy), 1);
        if (cover > 0) {
          int at = row * width + col;
          pixels[at] =
              Palette.mix(pixels[at], shader.at(dx / radius, dy / radius), cover * opacity);
        }
      }
    }
  }

  public BufferedImage image() {
    var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    image.getRaster().setDataElements(0, 0, width, height, pixels);
    return image;
  }

  private interface Shader {
    int at(double dx, double dy);
  }
}
