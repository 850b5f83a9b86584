package dev.kiln.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.benchmarks.suites.Suite;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();

  private int run(String... args) {
    PrintStream stream = new PrintStream(output, true, UTF_8);
    return Main.run(List.of(args), stream, stream);
  }

  @Test
  void everySuiteRunsWithRightResultsAndIsCharted(@TempDir Path folder) throws Exception {
    Path chart = folder.resolve("chart.svg");
    // The ten kernels, and a few of the library and of the plain ones.
    String titles =
        "axpy|sum|heat|matmul|stencil|convolve|mandel|nbody|(reduce|spmv|histogram) \\S+$";
    int status = run("--small", "--rows", titles, "--chart", chart.toString());
    String report = output.toString(UTF_8);
    assertThat(status).as(report).isZero();
    for (Suite suite : Suite.values()) {
      assertThat(report).contains("Suite `" + suite.word() + "` took");
    }
    assertThat(report.lines().filter(line -> line.contains("| copy 8192 |"))).hasSize(2);
    assertThat(report.lines().filter(line -> line.contains("| OpenCL exact"))).hasSize(12);
    assertThat(report.lines().filter(line -> line.contains("| OpenCL default"))).hasSize(3);

    var svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(chart.toFile());
    long rows = report.lines().filter(line -> line.matches("\\| (?!Job).*")).count();
    assertThat(svg.getElementsByTagName("rect").getLength()).isEqualTo(rows + 1);

    Path saved = Files.writeString(folder.resolve("report.md"), report);
    Path again = folder.resolve("again.svg");
    assertThat(run("--from", saved.toString(), "--chart", again.toString())).isZero();
    assertThat(again).hasSameTextualContentAs(chart);
  }

  @Test
  void namesABadArgument() {
    assertThat(run("kernel")).isEqualTo(2);
    assertThat(run("--limit", "soon")).isEqualTo(2);
    assertThat(run("--chart")).isEqualTo(2);
    assertThat(output.toString(UTF_8))
        .contains("'kernel'", "'--limit': 'soon'", "parameter for option '--chart'");
  }
}
