package dev.kiln.runtime.image;

import dev.kiln.Image2D;
import dev.kiln.Image2D.Format;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Converts between BufferedImages and arrays of channels. */
public final class Rasters {
  private Rasters() {}

  /** The smallest format that holds every value of an image. */
  public static Format formatOf(BufferedImage image) {
    var rows = new RasterRows(image);
    boolean gray = rows.isGray();
    if (rows.bits() > Short.SIZE) {
      return gray ? Format.GRAY_FLOAT : Format.RGBA_FLOAT;
    } else if (rows.bits() > Byte.SIZE) {
      return gray ? Format.GRAY16 : Format.RGBA16;
    }
    return gray ? Format.GRAY8 : Format.RGBA8;
  }

  /** The channels of an image in a format, which the caller knows to fit one array. */
  public static Object pixels(BufferedImage image, Format format) {
    int width = image.getWidth();
    var out =
        new Pixels(
            channels(format, width, image.getHeight()),
            format.channels(),
            width,
            image.getHeight());
    var rows = new RasterRows(image);
    float[] rgba = new float[4 * width];
    int at = 0;
    for (int y = 0; y < image.getHeight(); y++) {
      rows.read(y, rgba);
      for (int i = 0; i < rgba.length; i += 4 / format.channels()) {
        out.set(at++, format.channels() == 1 ? luma(rgba[i], rgba[i + 1], rgba[i + 2]) : rgba[i]);
      }
    }
    return out.array();
  }

  public static BufferedImage download(Image2D source) {
    int width = source.width();
    int height = source.height();
    Object channels = channels(source.format(), width, height);
    source.download(channels);
    BufferedImage image = blank(source.format(), width, height);
    Object elements = source.format() == Format.RGBA8 ? packed((byte[]) channels) : channels;
    image.getRaster().setDataElements(0, 0, width, height, elements);
    return image;
  }

  private static Object channels(Format format, int width, int height) {
    return Array.newInstance(
        format.arrayType().getComponentType(), width * height * format.channels());
  }

  /** The weights do not sum to exactly 1 in floats, so grey is left alone. */
  private static float luma(float red, float green, float blue) {
    return red == green && green == blue ? red : 0.299f * red + 0.587f * green + 0.114f * blue;
  }

  private static int[] packed(byte[] rgba) {
    int[] argb = new int[rgba.length / 4];
    ByteBuffer.wrap(rgba).asIntBuffer().get(argb);
    Arrays.setAll(argb, i -> Integer.rotateRight(argb[i], 8));
    return argb;
  }

  private static BufferedImage blank(Format format, int width, int height) {
    return switch (format) {
      case RGBA8 -> new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
      case GRAY8 -> new BufferedImage(width, height, BufferedImage.TYPE_BYTE_GRAY);
      case GRAY16 -> new BufferedImage(width, height, BufferedImage.TYPE_USHORT_GRAY);
      case RGBA16 -> custom(true, DataBuffer.TYPE_USHORT, width, height);
      case RGBA_FLOAT -> custom(true, DataBuffer.TYPE_FLOAT, width, height);
      case GRAY_FLOAT -> custom(false, DataBuffer.TYPE_FLOAT, width, height);
    };
  }

  private static BufferedImage custom(boolean rgba, int dataType, int width, int height) {
    var model =
        new ComponentColorModel(
            ColorSpace.getInstance(rgba ? ColorSpace.CS_sRGB : ColorSpace.CS_GRAY),
            rgba,
            false,
            rgba ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
            dataType);
    return new BufferedImage(
        model, model.createCompatibleWritableRaster(width, height), false, null);
  }
}
