package dev.kiln;

import dev.kiln.Image2D.Format;
import dev.kiln.runtime.pixel.Pixels;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.DataBufferDouble;
import java.awt.image.DataBufferFloat;
import java.awt.image.DataBufferInt;
import java.awt.image.DataBufferShort;
import java.awt.image.DataBufferUShort;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** Converts between BufferedImages and arrays of channels. */
final class Rasters {
  /** The pixels that one thread converts at a time. */
  private static final int BAND_PIXELS = 1 << 15;

  private Rasters() {}

  /** The smallest format that holds every value of an image. */
  static Format formatOf(BufferedImage image) {
    var rows = new RasterRows(image);
    boolean gray = rows.isGray();
    if (rows.bits() > Short.SIZE) {
      return gray ? Format.GRAY_FLOAT : Format.RGBA_FLOAT;
    } else if (rows.bits() > Byte.SIZE) {
      return gray ? Format.GRAY16 : Format.RGBA16;
    }
    return gray ? Format.GRAY8 : Format.RGBA8;
  }

  /** The arrays behind a picture. Asking for them stops Java2D from caching it in video memory. */
  private static Object banks(DataBuffer data) {
    if (data instanceof DataBufferInt ints) {
      return ints.getBankData();
    } else if (data instanceof DataBufferByte bytes) {
      return bytes.getBankData();
    } else if (data instanceof DataBufferUShort shorts) {
      return shorts.getBankData();
    } else if (data instanceof DataBufferShort shorts) {
      return shorts.getBankData();
    } else if (data instanceof DataBufferDouble doubles) {
      return doubles.getBankData();
    }
    return data instanceof DataBufferFloat floats ? floats.getBankData() : new int[0];
  }

  /** The channels of an image in a format, which the caller knows to fit one array. */
  static Object pixels(BufferedImage image, Format format) {
    KilnProvider.get().pull(() -> banks(image.getRaster().getDataBuffer()));
    int width = image.getWidth();
    var out =
        new Pixels(
            channels(format, width, image.getHeight()),
            format.channels(),
            width,
            image.getHeight());
    int height = image.getHeight();
    // Other images go through their colour model, which need not be thread-safe.
    int band = new RasterRows(image).isDirect() ? Math.max(1, BAND_PIXELS / width) : height;
    IntStream.rangeClosed(0, (height - 1) / band)
        .parallel()
        .forEach(i -> convert(image, i * band, Math.min(band, height - i * band), format, out));
    return out.array();
  }

  private static void convert(BufferedImage image, int top, int count, Format format, Pixels out) {
    var rows = new RasterRows(image);
    float[] rgba = new float[4 * image.getWidth()];
    boolean gray = format.channels() == 1;
    int at = top * image.getWidth() * format.channels();
    for (int y = top; y < top + count; y++) {
      rows.read(y, rgba);
      for (int i = 0; i < rgba.length; i += gray ? 4 : 1) {
        out.set(at++, gray ? luma(rgba[i], rgba[i + 1], rgba[i + 2]) : rgba[i]);
      }
    }
  }

  /** The new image's own array is filled, which its raster would do a pixel at a time. */
  static BufferedImage download(Image2D source) {
    BufferedImage image = blank(source.format(), source.width(), source.height());
    DataBuffer data = image.getRaster().getDataBuffer();
    if (data instanceof DataBufferInt packed) {
      byte[] rgba = new byte[4 * packed.getSize()];
      source.download(rgba);
      pack(rgba, packed.getData());
    } else if (data instanceof DataBufferByte bytes) {
      source.download(bytes.getData());
    } else if (data instanceof DataBufferUShort shorts) {
      source.download(shorts.getData());
    } else {
      source.download(((DataBufferFloat) data).getData());
    }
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

  private static void pack(byte[] rgba, int[] argb) {
    ByteBuffer.wrap(rgba).asIntBuffer().get(argb);
    for (int i = 0; i < argb.length; i++) {
      argb[i] = Integer.rotateRight(argb[i], 8);
    }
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
