package dev.kiln;

import java.awt.image.BufferedImage;

/**
 * Copies between {@link BufferedImage} and {@link Image2D}. Only this class needs the module {@code
 * java.desktop}.
 *
 * <p>Values cross as they are stored, with no change of gamma: a grey of 128 is 128/255 in a
 * kernel, and so is each of its red, green and blue. Palettes are looked up, and alpha is not
 * premultiplied.
 */
@SuppressWarnings("exports") // Requiring java.desktop transitively would force it on every user.
public final class BufferedImages {
  private BufferedImages() {}

  /**
   * Copies an image to a device, in the smallest format that loses nothing: a grey one if it is
   * grey and opaque, and otherwise RGBA.
   */
  public static Image2D upload(Device device, BufferedImage image) {
    return upload(device, image, Rasters.formatOf(image));
  }

  /**
   * Copies an image to a device in the given format. A grey format drops alpha, and takes 0.299 red
   * + 0.587 green + 0.114 blue.
   */
  public static Image2D upload(Device device, BufferedImage image, Image2D.Format format) {
    Image2D copy = device.newImage(format, image.getWidth(), image.getHeight());
    try {
      copy.upload(Rasters.pixels(image, format));
      return copy;
    } catch (RuntimeException | Error e) {
      copy.close();
      throw e;
    }
  }

  /**
   * Waits for the launches that write an image, and copies it to a new one. {@code RGBA8} gives
   * {@code TYPE_INT_ARGB}, {@code GRAY8} gives {@code TYPE_BYTE_GRAY} and {@code GRAY16} gives
   * {@code TYPE_USHORT_GRAY}. The other formats keep their precision in a {@code TYPE_CUSTOM}.
   */
  public static BufferedImage download(Image2D image) {
    return Rasters.download(image);
  }
}
