package dev.kiln.examples.images;

import dev.kiln.examples.harness.Plain;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;

/** A picture for the plain Java side: red, green, blue and alpha, each from 0 to 1. */
final class Pixels {
  final int width;
  final int height;
  final float[] rgba;

  /** Takes values as they are stored. {@code getRGB} would round them, and brighten a grey. */
  Pixels(BufferedImage picture) {
    width = picture.getWidth();
    height = picture.getHeight();
    rgba = new float[Math.multiplyExact(4, width * height)];
    ColorModel model = picture.getColorModel();
    boolean grey = model.getNumColorComponents() == 1;
    Plain.parallelFor(
        width * height,
        i -> {
          Object pixel = picture.getRaster().getDataElements(i % width, i / width, null);
          float[] values = model.getNormalizedComponents(pixel, null, 0);
          for (int channel = 0; channel < 3; channel++) {
            rgba[4 * i + channel] = values[grey ? 0 : channel];
          }
          rgba[4 * i + 3] = model.hasAlpha() ? values[values.length - 1] : 1;
        });
  }

  /** The number of the nearest pixel that is inside. */
  int clamped(int x, int y) {
    return Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1);
  }

  float[] greys() {
    float[] greys = new float[width * height];
    for (int i = 0; i < greys.length; i++) {
      greys[i] = 0.299f * rgba[4 * i] + 0.587f * rgba[4 * i + 1] + 0.114f * rgba[4 * i + 2];
    }
    return greys;
  }
}
