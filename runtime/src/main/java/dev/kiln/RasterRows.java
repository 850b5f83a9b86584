package dev.kiln;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;

/**
 * Reads the rows of any BufferedImage as red, green, blue and alpha from 0 to 1. It takes grey and
 * RGB samples from the raster, because {@code getRGB} has only eight bits, and brightens grey in
 * the belief that it is linear.
 */
final class RasterRows {
  private final BufferedImage image;
  private final ColorModel model;
  private final int width;
  private final int bands;
  private final float[] samples;

  RasterRows(BufferedImage image) {
    this.image = image;
    model = image.getColorModel();
    width = image.getWidth();
    bands = image.getRaster().getNumBands();
    samples = new float[width * bands];
  }

  /** Whether the raster holds grey or RGB values, and not indexes or inks. */
  boolean isDirect() {
    int type = model.getColorSpace().getType();
    return (model instanceof ComponentColorModel || model instanceof DirectColorModel)
        && (type == ColorSpace.TYPE_GRAY || type == ColorSpace.TYPE_RGB);
  }

  boolean isFloat() {
    return model.getTransferType() == DataBuffer.TYPE_FLOAT
        || model.getTransferType() == DataBuffer.TYPE_DOUBLE;
  }

  /** Whether every pixel is sure to be grey and opaque. */
  boolean isGray() {
    if (model instanceof IndexColorModel palette) {
      for (int i = 0; i < palette.getMapSize(); i++) {
        if (palette.getRGB(i) != (0xff000000 | palette.getBlue(i) * 0x010101)) {
          return false;
        }
      }
      return true;
    }
    return isDirect() && bands == 1;
  }

  /** The bits of the widest value that {@link #read} gives. */
  int bits() {
    int bits = 8;
    for (int band = 0; isDirect() && band < bands; band++) {
      bits = Math.max(bits, model.getComponentSize(band));
    }
    return bits;
  }

  /** Fills four floats for each pixel. */
  void read(int y, float[] rgba) {
    if (!isDirect()) {
      int[] colors = image.getRGB(0, y, width, 1, null, 0, width);
      for (int x = 0; x < width; x++) {
        for (int c = 0; c < 4; c++) {
          rgba[4 * x + c] = (Integer.rotateLeft(colors[x], 16 + 8 * c) & 0xff) / 255f;
        }
      }
      return;
    }
    image.getRaster().getPixels(0, y, width, 1, samples);
    for (int band = 0; band < bands; band++) {
      float most = most(band);
      for (int at = band; at < samples.length; at += bands) {
        samples[at] /= most;
      }
    }
    int step = model.getNumColorComponents() == 1 ? 0 : 1;
    for (int x = 0; x < width; x++) {
      float alpha = model.hasAlpha() ? samples[x * bands + bands - 1] : 1;
      float divisor = model.isAlphaPremultiplied() && alpha != 0 ? alpha : 1;
      for (int c = 0; c < 3; c++) {
        rgba[4 * x + c] = samples[x * bands + c * step] / divisor;
      }
      rgba[4 * x + 3] = alpha;
    }
  }

  /** The sample that stands for 1. */
  private float most(int band) {
    if (isFloat()) {
      return 1;
    } else if (model.getTransferType() == DataBuffer.TYPE_SHORT) {
      return Short.MAX_VALUE;
    }
    return (float) ((1L << model.getComponentSize(band)) - 1);
  }
}
