package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.BufferedImages;
import dev.kiln.Device;
import dev.kiln.Image2D;
import dev.kiln.Image2D.Format;
import dev.kiln.Kept;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

class BufferedImagesTest {
  private static final Device JTP = Device.jtp();

  private static int[] rgb(BufferedImage image) {
    return image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
  }

  private static BufferedImage through(Device device, BufferedImage image, Format expected) {
    try (Image2D copy = BufferedImages.upload(device, image)) {
      assertThat(copy.format()).isEqualTo(expected);
      return BufferedImages.download(copy);
    }
  }

  @OnBothBackEnds
  void everyColourTypeKeepsItsColours(Device device) {
    int[] colors = new Random(1).ints(15).toArray();
    for (int type :
        new int[] {
          BufferedImage.TYPE_INT_RGB,
          BufferedImage.TYPE_INT_ARGB,
          BufferedImage.TYPE_INT_BGR,
          BufferedImage.TYPE_3BYTE_BGR,
          BufferedImage.TYPE_4BYTE_ABGR,
          BufferedImage.TYPE_USHORT_565_RGB,
          BufferedImage.TYPE_BYTE_INDEXED
        }) {
      var whole = new BufferedImage(5, 3, type);
      whole.setRGB(0, 0, 5, 3, colors, 0, 5);
      BufferedImage part = whole.getSubimage(1, 1, 3, 2);
      BufferedImage back = through(device, part, Format.RGBA8);
      assertThat(back.getType()).isEqualTo(BufferedImage.TYPE_INT_ARGB);
      assertThat(rgb(back)).as("type %s", type).isEqualTo(rgb(part));
    }
  }

  @OnBothBackEnds
  void aPictureWhoseArrayIsKeptHasTheDevicesResults(Device device) {
    var picture = new BufferedImage(2, 1, BufferedImage.TYPE_BYTE_GRAY);
    byte[] pixels = ((DataBufferByte) picture.getRaster().getDataBuffer()).getData();
    byte[] seen = new byte[2];
    try (Kept kept = device.keep(pixels)) {
      kept.view(pixels).fill(9);
      try (Image2D image = BufferedImages.upload(device, picture)) {
        image.download(seen);
      }
    }
    assertThat(seen).containsExactly(9, 9);
  }

  @OnBothBackEnds
  void greyKeepsEveryLevel(Device device) {
    for (Format format : List.of(Format.GRAY8, Format.GRAY16)) {
      int side = format == Format.GRAY8 ? 16 : 256;
      var image =
          new BufferedImage(
              side,
              side,
              side == 16 ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_USHORT_GRAY);
      int[] levels = new int[side * side];
      Arrays.setAll(levels, i -> i);
      image.getRaster().setPixels(0, 0, side, side, levels);
      BufferedImage back = through(device, image, format);
      assertThat(back.getType()).isEqualTo(image.getType());
      assertThat(back.getRaster().getPixels(0, 0, side, side, (int[]) null)).isEqualTo(levels);
    }
  }

  @Test
  void greyAndColourConvertWithoutGamma() {
    var grey = new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_GRAY);
    grey.getRaster().setSample(0, 0, 0, 128);
    try (Image2D color = BufferedImages.upload(JTP, grey, Format.RGBA8)) {
      assertThat(rgb(BufferedImages.download(color))).containsExactly(0xff808080);
    }
    var color = new BufferedImage(2, 1, BufferedImage.TYPE_INT_RGB);
    color.setRGB(0, 0, 2, 1, new int[] {0x808080, 0xff0000}, 0, 2);
    try (Image2D copy = BufferedImages.upload(JTP, color, Format.GRAY8)) {
      byte[] levels = new byte[2];
      copy.download(levels);
      assertThat(levels).containsExactly(128, 76);
    }
  }

  @Test
  void palettesAreLookedUpAndAlphaIsNotPremultiplied() {
    var bits = new BufferedImage(2, 1, BufferedImage.TYPE_BYTE_BINARY);
    bits.setRGB(1, 0, -1);
    assertThat(rgb(through(JTP, bits, Format.GRAY8))).containsExactly(0xff000000, -1);
    byte[] levels = {10, 20};
    var palette = new IndexColorModel(8, 2, levels, levels, levels, 0);
    var keyed = new BufferedImage(2, 1, BufferedImage.TYPE_BYTE_INDEXED, palette);
    keyed.getRaster().setSample(1, 0, 0, 1);
    assertThat(rgb(through(JTP, keyed, Format.RGBA8))).containsExactly(0x000a0a0a, 0xff141414);
    var premultiplied = new BufferedImage(2, 1, BufferedImage.TYPE_INT_ARGB_PRE);
    premultiplied.setRGB(0, 0, 0x33ff0064);
    assertThat(rgb(through(JTP, premultiplied, Format.RGBA8))).containsExactly(0x33ff0064, 0);
  }

  @Test
  void greyWithAlphaIsNotBrightened() {
    var model =
        new ComponentColorModel(
            ColorSpace.getInstance(ColorSpace.CS_GRAY),
            true,
            false,
            Transparency.TRANSLUCENT,
            DataBuffer.TYPE_BYTE);
    var image = new BufferedImage(model, model.createCompatibleWritableRaster(1, 1), false, null);
    image.getRaster().setPixel(0, 0, new int[] {0x40, 0x80});
    assertThat(rgb(through(JTP, image, Format.RGBA8))).containsExactly(0x80404040);
  }

  @OnBothBackEnds
  void deepFormatsKeepTheirPrecision(Device device) throws IOException {
    try (Image2D deep = device.newImage(Format.RGBA16, 1, 1)) {
      deep.upload(new short[] {1, 257, -2, 30_000});
      var png = new ByteArrayOutputStream();
      assertThat(ImageIO.write(BufferedImages.download(deep), "png", png)).isTrue();
      BufferedImage read = ImageIO.read(new ByteArrayInputStream(png.toByteArray()));
      assertThat(through(device, read, Format.RGBA16).getRaster().getPixel(0, 0, (int[]) null))
          .containsExactly(1, 257, 65_534, 30_000);
    }
    for (Format format : List.of(Format.GRAY_FLOAT, Format.RGBA_FLOAT)) {
      float[] values = {-0.1f, 1e-9f, 7.5f, 0.3f};
      int width = 4 / format.channels();
      try (Image2D image = device.newImage(format, width, 1)) {
        image.upload(values);
        BufferedImage back = through(device, BufferedImages.download(image), format);
        assertThat(back.getRaster().getPixels(0, 0, width, 1, (float[]) null)).isEqualTo(values);
      }
    }
  }

  @Test
  void aLargeImageKeepsEveryPixel() {
    int[] colors = new Random(1).ints(301 * 499).toArray();
    var image = new BufferedImage(301, 499, BufferedImage.TYPE_INT_ARGB);
    image.setRGB(0, 0, 301, 499, colors, 0, 301);
    try (Image2D copy = BufferedImages.upload(Device.jtp(), image)) {
      assertThat(BufferedImages.download(copy).getRGB(0, 0, 301, 499, null, 0, 301))
          .isEqualTo(colors);
    }
  }
}
