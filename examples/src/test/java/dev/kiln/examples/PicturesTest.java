package dev.kiln.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.examples.files.PictureReader;
import dev.kiln.examples.files.Pictures;
import dev.kiln.examples.paint.Canvas;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.metadata.IIOMetadataNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PicturesTest {
  @TempDir Path folder;

  /** A flat picture is its own blur, so any change of gamma, palette or depth would show. */
  @ParameterizedTest
  @CsvSource({
    "png, 10",
    "png, 11",
    "png, 12",
    "png, 13",
    "png, 2",
    "jpeg, 1",
    "jpeg, 10",
    "gif, 13",
    "bmp, 1"
  })
  void aFlatPictureOfAnyKindKeepsItsLevel(String format, int type) throws IOException {
    var flat = new BufferedImage(9, 7, type);
    boolean grey = type == BufferedImage.TYPE_BYTE_GRAY || type == BufferedImage.TYPE_USHORT_GRAY;
    int level = type == BufferedImage.TYPE_BYTE_BINARY ? 255 : 102;
    for (int i = 0; i < 63; i++) {
      if (grey) {
        flat.getRaster()
            .setSample(i % 9, i / 9, 0, type == BufferedImage.TYPE_BYTE_GRAY ? level : 257 * level);
      } else {
        flat.setRGB(i % 9, i / 9, 0xFF000000 | level * 0x010101);
      }
    }
    Path file = folder.resolve("flat." + format);
    assertThat(ImageIO.write(flat, format, file.toFile())).isTrue();

    assertThat(filtered("convolve", file, "--effect=blur").getRGB(4, 3) & 0xFFFFFF)
        .isEqualTo(level * 0x010101);
    BufferedImage smaller = filtered("rescale", file, "--scale=0.4");
    assertThat(List.of(smaller.getWidth(), smaller.getHeight(), smaller.getType()))
        .containsExactly(4, 3, BufferedImage.TYPE_USHORT_GRAY);
    assertThat(smaller.getRaster().getSample(1, 1, 0)).isEqualTo(257 * level);
  }

  @Test
  void theColourOfClearPixelsStaysHidden() throws IOException {
    var picture = new BufferedImage(2, 1, BufferedImage.TYPE_INT_ARGB);
    picture.setRGB(0, 0, 0x00FF0000);
    picture.setRGB(1, 0, 0x800000FF);
    Path file = folder.resolve("alpha.png");
    Pictures.writePng(picture, file);
    assertThat(filtered("convolve", file, "--effect=blur").getRGB(1, 0)).isEqualTo(0x800000FF);
  }

  @Test
  void aPhotographTakenSidewaysIsTurned() throws IOException {
    byte[] jpeg = jpegWithAWhiteLeftHalf();
    byte[] turnClockwise =
        HexFormat.of()
            .parseHex(
                "ffe10022457869660000"
                    + "4d4d002a00000008"
                    + "0001"
                    + "011200030000000100060000"
                    + "00000000");
    var tagged =
        ByteBuffer.allocate(jpeg.length + turnClockwise.length)
            .put(jpeg, 0, 20)
            .put(turnClockwise)
            .put(jpeg, 20, jpeg.length - 20);
    BufferedImage upright =
        PictureReader.read(Files.write(folder.resolve("photo.jpg"), tagged.array()));
    assertThat(List.of(upright.getWidth(), upright.getHeight())).containsExactly(160, 320);
    assertThat(upright.getRGB(80, 10)).isEqualTo(0xFFFFFFFF);
    assertThat(upright.getRGB(80, 310)).isEqualTo(0xFF000000);
  }

  @Test
  void whatIsNoWholePictureIsNamed() throws IOException {
    byte[] jpeg = jpegWithAWhiteLeftHalf();
    Path cut = Files.write(folder.resolve("cut.jpg"), Arrays.copyOf(jpeg, jpeg.length - 200));
    assertThat(Demo.run("convolve", "-d", "jtp", "-i", cut, "-o", folder).err())
        .contains("cut.jpg is damaged");
    assertThat(Demo.run("rescale", "-d", "jtp", "-i", "pom.xml", "-o", folder).err())
        .contains("pom.xml is not a PNG, JPEG");
  }

  @Test
  void aFilmLoopsAndKeepsItsColoursAndPace() throws IOException {
    List<Integer> colours = List.of(0x123456, 0xFEDCBA, 0x0A0C1C);
    Path file = folder.resolve("film.gif");
    Pictures.writeGif(
        colours.stream()
            .map(colour -> new Canvas(4, 4, (x, y) -> x * y == 0 ? 0 : colour).image())
            .toList(),
        file);
    ImageReader reader = ImageIO.getImageReadersByFormatName("gif").next();
    try (var in = ImageIO.createImageInputStream(file.toFile())) {
      reader.setInput(in);
      assertThat(reader.getNumImages(true)).isEqualTo(3);
      for (int i = 0; i < 3; i++) {
        assertThat(reader.read(i).getRGB(2, 2) & 0xFFFFFF).isEqualTo(colours.get(i));
        var tree =
            (IIOMetadataNode) reader.getImageMetadata(i).getAsTree("javax_imageio_gif_image_1.0");
        var control =
            (IIOMetadataNode) tree.getElementsByTagName("GraphicControlExtension").item(0);
        assertThat(control.getAttribute("delayTime")).isEqualTo(i < 2 ? "8" : "150");
        assertThat(tree.getElementsByTagName("ApplicationExtension").getLength())
            .isEqualTo(i == 0 ? 1 : 0);
      }
    }
  }

  private BufferedImage filtered(String example, Path file, String option) throws IOException {
    Demo demo = Demo.run(example, "-d", "opencl", "--once", "-i", file, option, "-o", folder);
    assertThat(demo.status()).as(demo.err()).isZero();
    return ImageIO.read(folder.resolve(example + ".png").toFile());
  }

  private static byte[] jpegWithAWhiteLeftHalf() throws IOException {
    var bytes = new ByteArrayOutputStream();
    ImageIO.write(new Canvas(320, 160, (x, y) -> x < 160 ? 0xFFFFFF : 0).image(), "jpeg", bytes);
    return bytes.toByteArray();
  }
}
