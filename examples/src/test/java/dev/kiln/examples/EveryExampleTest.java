package dev.kiln.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EveryExampleTest {
  private static final Set<String> NEED_OPENCL_C = Set.of("build-program");

  static Stream<Arguments> examples() {
    return Catalog.standard().all().stream()
        .map(example -> Catalog.about(example).name())
        .flatMap(name -> Stream.of(Arguments.of(name, "opencl"), Arguments.of(name, "jtp")));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void agreesWithJavaAndPrintsBothTimes(String name, String device, @TempDir Path folder)
      throws IOException {
    Demo demo;
    try (var slow = new SlowLaunches()) {
      demo = Demo.run(name, "--device", device, "--size", "small", "--out", folder);
      assertThat(slow.kernels).filteredOn(EveryExampleTest::isOfAnExample).isEmpty();
    }
    assertThat(demo.err()).isEmpty();
    if (device.equals("jtp") && NEED_OPENCL_C.contains(name)) {
      assertThat(demo.status()).isEqualTo(Runner.REFUSED);
      assertThat(demo.out()).contains("It needs OpenCL C, which Java thread pool lacks.");
      return;
    }
    assertThat(demo.status()).as(demo.out()).isZero();
    assertThat(demo.out())
        .containsPattern("Kiln.* ms")
        .containsPattern("Java.* ms")
        .contains("Checked");
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(f -> f.toString().matches(".*\\.(png|gif)")).toList()) {
        BufferedImage picture = ImageIO.read(file.toFile());
        int[] pixels =
            picture.getRGB(
                0, 0, picture.getWidth(), picture.getHeight(), null, 0, picture.getWidth());
        assertThat(Arrays.stream(pixels).distinct().limit(10)).as("colours of " + file).hasSize(10);
      }
    }
  }

  /** JTP throws at any bad index, and needs no builds. */
  @ParameterizedTest
  @MethodSource("names")
  void worksAtTheLeastSize(String name, @TempDir Path folder) {
    Demo demo = Demo.run(name, "--device", "jtp", "--size", 1, "--once", "--out", folder);
    assertThat(demo.err()).isEmpty();
    assertThat(demo.status()).isZero();
  }

  /** These have barriers, atomics or kept arrays. {@code ./demo all} can check the others too. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "matrix-product",
        "matrix-vector",
        "atomic-count",
        "word-search",
        "spheres",
        "kmeans"
      })
  void theRaceCheckerFindsNothing(String name, @TempDir Path folder) {
    Demo demo = Demo.run(name, "--device", "check", "--size", "small", "--once", "--out", folder);
    assertThat(demo.err()).isEmpty();
    assertThat(demo.status()).as(demo.out()).isZero();
  }

  /** The library's kernels have tests of their own. */
  private static boolean isOfAnExample(String kernel) {
    String source = kernel.substring(0, kernel.indexOf('.')) + ".java";
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      return files.anyMatch(file -> file.endsWith(source));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Stream<String> names() {
    return Catalog.standard().all().stream()
        .map(example -> Catalog.about(example).name())
        .filter(name -> !NEED_OPENCL_C.contains(name));
  }

  /** Collects, from Kiln's log, the kernels that ran with every check or a thread for each item. */
  private static final class SlowLaunches extends Handler implements AutoCloseable {
    private static final Pattern SLOW = Pattern.compile("(\\S+) runs variant (checked|threads) ");

    private final Logger log = Logger.getLogger("dev.kiln");
    final Set<String> kernels = ConcurrentHashMap.newKeySet();

    SlowLaunches() {
      log.setLevel(Level.ALL);
      log.addHandler(this);
    }

    @Override
    public void publish(LogRecord entry) {
      Matcher launch = SLOW.matcher(entry.getMessage());
      if (launch.lookingAt()) {
        kernels.add(launch.group(1));
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
      log.removeHandler(this);
      log.setLevel(null);
    }
  }
}
