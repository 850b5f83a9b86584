package dev.kiln.examples.files;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.Set;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Reads a picture in any format that ImageIO knows, the right way up. */
public final class PictureReader {
  private PictureReader() {}

  public static BufferedImage read(Path file) throws IOException {
    BufferedImage stored = decode(Inputs.requireFile(file));
    return upright(greyOrSrgb(stored), orientation(file));
  }

  /** Converts CMYK and other colour spaces. */
  private static BufferedImage greyOrSrgb(BufferedImage picture) {
    ColorSpace space = picture.getColorModel().getColorSpace();
    if (space.isCS_sRGB() || space.getType() == ColorSpace.TYPE_GRAY) {
      return picture;
    }
    int width = picture.getWidth();
    int height = picture.getHeight();
    var srgb = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
    srgb.setRGB(0, 0, width, height, picture.getRGB(0, 0, width, height, null, 0, width), 0, width);
    return srgb;
  }

  private static BufferedImage decode(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file);
        var stream = new MemoryCacheImageInputStream(in)) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(stream);
      if (!readers.hasNext()) {
        throw new IOException(file + " is not a PNG, JPEG, GIF, BMP or TIFF picture.");
      }
      ImageReader reader = readers.next();
      try {
        // The JPEG reader only warns of a file that ends early, and paints the rest grey.
        var warnings = new ArrayList<String>();
        reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
        reader.setInput(stream);
        BufferedImage picture = reader.read(0);
        if (warnings.stream()
            .anyMatch(warning -> warning.matches("(?i).*(truncated|premature).*"))) {
          throw new IOException("it ends early");
        }
        return picture;
      } catch (IOException | RuntimeException e) {
        throw new IOException(file + " is damaged or cannot be decoded: " + e.getMessage(), e);
      } finally {
        reader.dispose();
      }
    }
  }

  /** Cameras store a turned picture as the sensor saw it, with a tag from 1 to 8. */
  private static int orientation(Path file) {
    try {
      ExifIFD0Directory exif =
          ImageMetadataReader.readMetadata(file.toFile())
              .getFirstDirectoryOfType(ExifIFD0Directory.class);
      Integer tag = exif == null ? null : exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION);
      return tag == null ? 1 : tag;
    } catch (ImageProcessingException | IOException e) {
      // The pixels were sound, and a viewer too shows them as stored.
      return 1;
    }
  }

  private static BufferedImage upright(BufferedImage stored, int orientation) {
    if (orientation < 2 || orientation > 8) {
      return stored;
    }
    boolean transposed = orientation >= 5;
    boolean mirrorX = Set.of(2, 3, 7, 8).contains(orientation);
    boolean mirrorY = Set.of(3, 4, 6, 7).contains(orientation);
    Raster from = stored.getRaster();
    int width = from.getWidth();
    int height = from.getHeight();
    WritableRaster to =
        from.createCompatibleWritableRaster(
            transposed ? height : width, transposed ? width : height);
    Object pixel = null;
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        pixel =
            from.getDataElements(mirrorX ? width - 1 - x : x, mirrorY ? height - 1 - y : y, pixel);
        to.setDataElements(transposed ? y : x, transposed ? x : y, pixel);
      }
    }
    return new BufferedImage(stored.getColorModel(), to, stored.isAlphaPremultiplied(), null);
  }
}
