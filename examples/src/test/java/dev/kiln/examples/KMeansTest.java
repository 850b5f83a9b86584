package dev.kiln.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KMeansTest {
  @TempDir Path folder;

  @Test
  void findsTheCentresOfASpreadsheetOnTwoDevices() throws IOException {
    Path csv =
        Files.writeString(
            folder.resolve("towns.csv"),
            "\uFEFFname;east;north\r\na;0,0;1,5\r\nb;2,0;0,5\r\nc;126,0;64,5\r\nd;128,0;65,5\r\ne;127;65\r\n");
    Demo demo =
        Demo.run("-d", "opencl", "kmeans", "-d", "jtp", "-i", csv, "-k", 2, "--once", "-o", folder);
    assertThat(demo.status()).as(demo.err()).isZero();
    assertThat(demo.out())
        .contains(
            "on " + Device.select("opencl").name(), "on " + Device.jtp().name(), "Left out name");
    assertThat(
            Files.readAllLines(folder.resolve("kmeans-centres.csv")).stream()
                .map(line -> line.substring(line.indexOf(',') + 1)))
        .containsExactlyInAnyOrder("points,east,north", "2,1.0,1.0", "3,127.0,65.0");
    assertThat(String.join("", Files.readAllLines(folder.resolve("kmeans-labels.csv"))))
        .isIn("cluster00111", "cluster11000");
  }

  @Test
  void sumsThatDoNotFitLocalMemoryGoToGlobalMemory() throws IOException {
    int k = 40;
    long columns = Device.select("opencl").localMemory() / Long.BYTES / k;
    var random = new Random(1);
    List<String> rows =
        Stream.generate(
                () ->
                    random
                        .ints(columns, 0, 10)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(",")))
            .limit(k + 5)
            .toList();
    Path csv = Files.write(folder.resolve("wide.csv"), rows);
    Demo demo = Demo.run("kmeans", "-d", "opencl", "-i", csv, "-k", k, "--once", "-o", folder);
    assertThat(demo.status()).as(demo.err()).isZero();
    assertThat(demo.out()).contains("Sums in global memory");
  }
}
