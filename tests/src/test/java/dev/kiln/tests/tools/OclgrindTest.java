package dev.kiln.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Oclgrind sees what a comparison of results cannot: an access outside a buffer, a race, a barrier
 * that only some items reach. It writes such reports to its log.
 */
class OclgrindTest {
  private static final Set<String> EXCUSED =
      Set.of(
          // Oclgrind takes a long to a float by way of a double, and so rounds twice.
          "Promotion.roundsOnce");

  /** Those that work memory and groups hardest. With an empty list, all run. */
  private static final String CASES =
      System.getProperty(
          "cases",
          "Atomic Divergence Faults Groups Guarded LocalZeros Memory NestedArrays PrivateArrays Ranges Subgroups");

  private static final Pattern STARTS = Pattern.compile("(\\S+) on \\w+");

  @TempDir Path folder;

  @Test
  void theCasesGiveNoReportAndNoWarning() throws Exception {
    List<String> lines =
        underOclgrind(("cases --verbose " + CASES).strip()).output().lines().toList();

    assertThat(log()).content().isEmpty();
    assertThat(lines).last().asString().matches("[1-9]\\d* passed, [01] failed on \\[Oclgrind.*");
    // Whatever follows a kernel's name is a difference from Java, or a count of warnings.
    String kernel = "";
    for (String line : lines.subList(0, lines.size() - 1)) {
      Matcher starts = STARTS.matcher(line);
      if (starts.matches()) {
        kernel = starts.group(1);
      } else {
        assertThat(kernel).as(line).isIn(EXCUSED);
      }
    }
  }

  @Test
  void randomProgramsGiveNoReport() throws Exception {
    Child child = underOclgrind("random --seed 101 --count 12");

    assertThat(log()).content().isEmpty();
    assertThat(child.status()).as(child.output()).isZero();
  }

  @Test
  void aRaceIsReported() throws Exception {
    Path racy = folder.resolve("Racy.java");
    Files.writeString(
        racy,
        """
        class Racy {
          @dev.kiln.Kernel static void run(@dev.kiln.Index int i, int[] a) { a[0] = i; }
        }
        """);

    underOclgrind("cases " + racy);

    assertThat(log()).content().contains("data race");
  }

  /**
   * JOCL opens the OpenCL loader by name, which gets round the {@code oclgrind} command, so
   * Oclgrind is registered as the only driver. It runs one kernel at a time, and cannot interpret
   * all that LLVM's optimiser emits.
   */
  private Child underOclgrind(String arguments) throws Exception {
    Path vendors = Files.createDirectory(folder.resolve("vendors"));
    Files.writeString(vendors.resolve("oclgrind.icd"), driver() + "\n");
    return Child.harness(
        Map.of(
            "OCL_ICD_VENDORS", vendors.toString(),
            "OCLGRIND_DATA_RACES", "1",
            "OCLGRIND_MAX_ERRORS", "10",
            "OCLGRIND_LOG", log().toString(),
            "OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable"),
        arguments + " --device oclgrind --threads 1");
  }

  private static Path driver() throws IOException {
    Path command =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry, "oclgrind"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElseThrow(() -> new AssertionError("oclgrind is not on the PATH"));
    Path prefix = command.toRealPath().getParent().getParent();
    return Stream.of("lib/oclgrind", "lib64/oclgrind", "lib", "lib64")
        .map(libraries -> prefix.resolve(libraries).resolve("liboclgrind-rt-icd.so"))
        .filter(Files::exists)
        .findFirst()
        .orElseThrow(() -> new AssertionError("No liboclgrind-rt-icd.so under " + prefix));
  }

  private Path log() {
    return folder.resolve("oclgrind.log");
  }
}
