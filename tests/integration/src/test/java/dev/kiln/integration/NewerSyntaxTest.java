package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** The processor is built for Java 17, and meets the syntax of later versions. */
class NewerSyntaxTest {
  private static final String CLASS_PATH = Installed.path(".", Installed.runtimePath());

  @TempDir Path folder;

  @OnEveryJdk
  void variablesMayBeUnnamed(Jdk jdk) throws Exception {
    String source =
        """
        import dev.kiln.*;
        import java.util.function.IntBinaryOperator;
        class Sample {
          @Kernel static void count(@Index int i, int[] out) {
            int[] _ = {out[i]++};
            int _ = out[i]++;
            for (var _ : new int[3][2]) out[i] += 10;
            IntBinaryOperator hundred = (_, _) -> 100;
            out[i] += hundred.applyAsInt(out[i], i);
          }
          public static void main(String[] arguments) {
            int[] out = new int[1];
            new SampleLauncher(Device.select("opencl")).count(Range.of(1), out);
            System.out.println("counted " + out[0]);
          }
        }""";
    compile(jdk, source).succeeded();
    assertThat(jdk.java(folder, "-cp", CLASS_PATH, "Sample").succeeded()).contains("counted 132");
  }

  @OnEveryJdk
  void aCompactSourceFileCannotHoldAKernel(Jdk jdk) throws Exception {
    String source =
        """
        import dev.kiln.*;
        @Kernel static void outer(@Index int i) {}
        static class Nested { @Kernel static void inner(@Index int i) {} }
        void main() {}""";
    assertThat(compile(jdk, source).failed())
        .contains("Sample.java:2: error: [KILN001]", "Sample.java:3: error: [KILN001]")
        .contains("in a compact source file", "2 errors");
  }

  private Run compile(Jdk jdk, String source) throws Exception {
    assumeTrue(
        Files.readAllLines(jdk.home().resolve("release")).stream()
            .filter(line -> line.startsWith("JAVA_VERSION="))
            .anyMatch(line -> Integer.parseInt(line.split("\\D+", -1)[1]) >= 25),
        "needs JDK 25");
    Folders.write(folder.resolve("Sample.java"), source);
    String processor = "--processor-path=" + Installed.processorPath();
    return jdk.javac(folder, "-d", ".", "-cp", CLASS_PATH, processor, "Sample.java");
  }
}
