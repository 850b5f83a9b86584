package dev.kiln.tests.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GoldenTest {
  private static final Path GOLDEN = Path.of("src/test/resources/golden");

  private static final String STEM = "META-INF/kiln/golden.Samples";

  private static Compiled compile(String name, String... options) throws IOException {
    Source source = Source.of("golden." + name, Files.readString(GOLDEN.resolve(name + ".java")));
    return Javac.withKiln().options(options).compile(source).orThrow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Samples", "Heat"})
  void outputIsTheGoldenFiles(String name) throws IOException {
    try (Compiled compiled = compile(name, "-Xlint:all", "-Werror")) {
      Snapshot.check(
          GOLDEN.resolve(name + ".cl"), compiled.text("META-INF/kiln/golden." + name + ".cl"));

      Snapshot.check(
          GOLDEN.resolve(name + "Launcher.txt"), compiled.text("golden/" + name + "Launcher.java"));
    }
  }

  @Test
  void outputDoesNotDependOnTheLocale() throws IOException {
    byte[] description;
    try (Compiled compiled = compile("Samples")) {
      description = Files.readAllBytes(compiled.folder().resolve(STEM + ".kiln"));
    }
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
    try (Compiled compiled = compile("Samples")) {
      assertThat(compiled.folder().resolve(STEM + ".cl"))
          .hasSameBinaryContentAs(GOLDEN.resolve("Samples.cl"));
      assertThat(compiled.folder().resolve(STEM + ".kiln")).hasBinaryContent(description);
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  void helpersThatMultiplyAreKeptOutOfLine() throws IOException {
    var java = new StringBuilder("class K { static float f0(float x) { return x * x + 1; }");
    for (int i = 1; i <= 30; i++) {
      java.append("static float f%d(float x) { return f%d(x) - f%2$d(-x); }".formatted(i, i - 1));
    }
    java.append(
        "@dev.kiln.Kernel static void k(@dev.kiln.Index int i, float[] a) { a[i] = f#(a[i]); } }");
    for (String depth : List.of("4", "30")) {
      try (Compiled compiled =
          Javac.withKiln().compile(Source.of("K", java.toString().replace("#", depth))).orThrow()) {
        assertThat(compiled.text("META-INF/kiln/K.cl").contains("noinline"))
            .isEqualTo(depth.equals("30"));
      }
    }
  }

  @Test
  void anOptionListsTheChecksThatRemain() throws IOException {
    try (Compiled compiled = compile("Samples", "-Akiln.checks")) {
      assertThat(
              compiled.diagnostics().stream()
                  .map(d -> d.getLineNumber() + " " + d.getMessage(Locale.ROOT)))
          .containsExactly(
              "24 spmv keeps a check at Samples.java:24: the index comes from an array; it is made once, before the loop.",
              "24 spmv keeps a check at Samples.java:24: the index comes from an array.",
              "24 spmv keeps a check at Samples.java:24: the index comes from an array; it is made once, before the loop.",
              "33 histogram keeps a check at Samples.java:33: the index comes from an array.");
    }
  }
}
