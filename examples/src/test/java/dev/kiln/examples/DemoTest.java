package dev.kiln.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
  @ParameterizedTest
  @ValueSource(strings = {"opencl", "jtp"})
  void agreesWithJavaAndPaintsTheSet(String selector, @TempDir Path folder) throws IOException {
    Device device = Device.select(selector);
    Path picture = folder.resolve("set.png");
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    new Demo(device, new PrintStream(output, true, UTF_8)).run(picture);

    String report = output.toString(UTF_8);
    assertThat(report).contains("* " + device.type() + ": " + device.name());
    assertThat(report.lines().filter(line -> line.contains("bit for bit"))).hasSize(2);
    BufferedImage image = ImageIO.read(picture.toFile());
    assertThat(image.getRGB(image.getWidth() * 2 / 3, image.getHeight() / 2)).isEqualTo(0xFF000000);
    assertThat(image.getRGB(0, 0)).isNotEqualTo(0xFF000000);
  }
}
