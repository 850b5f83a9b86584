package dev.kiln.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.lessons.VectorAdd;
import dev.kiln.examples.paint.Palette;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
  @TempDir Path folder;

  @About(name = "off-by-one", summary = "Wrong at one index", unit = "items", small = 9, normal = 9)
  static final class OffByOne implements Example {
    @Kernel
    static void twice(@Index int i, int[] out) {
      out[i] = i == 7 ? 15 : 2 * i;
    }

    @Override
    public void run(Run run) {
      int[] out = new int[run.size()];
      new CommandTest_OffByOneLauncher(run.device()).twice(Range.of(out.length), out);
      run.check().same("out", out, IntStream.range(0, out.length).map(i -> 2 * i).toArray());
    }
  }

  @About(name = "exotic", summary = "Runs nowhere", unit = "items", small = 1, normal = 1)
  static final class Exotic implements Example {
    @Override
    public void run(Run run) {
      run.require(false, "qubits");
    }
  }

  @Test
  void withNoCommandItListsTheDevicesAndPaintsTheSet() throws IOException {
    Demo demo = Demo.run("-d", "opencl", "-s", "small", "-o", folder.resolve("new/folder"));
    Device device = Device.select("opencl");
    assertThat(demo.status()).isZero();
    assertThat(demo.out()).contains("* " + device.type() + ": " + device.name(), "2 passed");
    BufferedImage set = ImageIO.read(folder.resolve("new/folder/mandelbrot.png").toFile());
    assertThat(set.getRGB(set.getWidth() * 2 / 3, set.getHeight() / 2) & 0xFFFFFF)
        .isEqualTo(Palette.EMBER.at(0));
  }

  @Test
  void optionsHoldForEveryNamedExampleWhereverTheyStand() {
    Demo demo = Demo.run("-s", "small", "pi", "-d", "jtp", "polar", "--once", "select");
    assertThat(demo.out()).contains("From 540672 points", "3 passed");
    assertThat(demo.out().lines().filter(line -> line.contains("Device: ")))
        .hasSize(3)
        .containsOnly("  Device: " + Device.jtp().name());
  }

  @Test
  void listsEveryExample() {
    String list = Demo.run("list").out();
    Catalog.standard()
        .all()
        .forEach(example -> assertThat(list).contains("  " + Catalog.about(example).name() + " "));
    assertThat(Demo.run("kmeans", "--help").out())
        .contains("--clusters", "--device", "generated points");
  }

  @Test
  void aWrongResultExitsWithOneAndTheOthersStillRun() {
    var catalog = new Catalog(List.of(new OffByOne(), new Exotic()), List.of(new VectorAdd()));
    Demo all = Demo.of(catalog, "all", "-d", "jtp", "-s", "small");
    assertThat(all.status()).isEqualTo(1);
    assertThat(all.err()).contains("WRONG RESULT: out[7] is 15, not 14");
    assertThat(all.out()).contains("1 passed; skipped: exotic; WRONG: off-by-one");
    assertThat(Demo.of(catalog, "off-by-one", "-d", "jtp").status()).isEqualTo(1);
    assertThat(Demo.of(catalog, "off-by-one", "-d", "jtp", "-s", 7).status()).isZero();
  }

  @Test
  void aMissingFeatureFailsOnlyAnExampleThatWasAskedForByName() {
    var catalog = new Catalog(List.of(new Exotic()), List.of(new VectorAdd()));
    assertThat(Demo.of(catalog, "all", "-d", "jtp", "-s", "small").status()).isZero();
    assertThat(Demo.of(catalog, "exotic", "-d", "jtp").status()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mandelbort                    | mandelbrot
          polar --size 0                | from 1 to 536870912 points, not 0
          polar --size 1e6              | not 1e6
          mandelbrot --size 99999999999 | from 1 to 32000 pixels across
          all --size 100                | small or normal
          polar --device abacus         | abacus
          polar --out pom.xml           | pom.xml is a file
          kmeans -i nowhere.csv         | There is no file nowhere.csv
          word-search -i src            | src is a folder
          kmeans -s 5 -k 6              | from 1 to the number of points, 5
          """)
  void badArgumentsAreNamed(String arguments, String message) {
    Demo demo = Demo.run((Object[]) arguments.split(" ", -1));
    assertThat(demo.status()).isEqualTo(2);
    assertThat(demo.err()).contains(message).doesNotContain("\tat ");
  }

  @Test
  void precisionHasAWayForDevicesWithoutDouble() {
    Demo demo = Demo.run("precision", "--float", "-d", "opencl", "-s", "small");
    assertThat(demo.status()).isZero();
    assertThat(demo.out()).contains("Kiln, float");
  }
}
