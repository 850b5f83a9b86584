package dev.kiln.tests.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.type.Type;
import dev.kiln.tests.builtins.BuiltinCheck;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class BuiltinsTest {
  private static final String HEADER =
      "| Method | Parameters | Ulps | Throws |\n|---|---|--:|---|\n";

  @Test
  void everyRowAgreesWithJava() throws ReflectiveOperationException {
    assertThat(BuiltinCheck.differences(Device.select("opencl"))).isEmpty();
  }

  @Test
  void theFloatFunctionsNeedNoDoublesAndNoDivision() {
    String calls =
        Builtins.all().stream()
            .filter(row -> row.narrowed() && row.ulps() > 0)
            .map(
                row ->
                    "x = (float) Math."
                        + row.name()
                        + (row.parameters().size() == 1 ? "(x);" : "(x, x);"))
            .collect(Collectors.joining());
    String source =
        """
        class All {
          @dev.kiln.Kernel static void k(@dev.kiln.Index int i, float x, float[] out) {
            %s
            out[i] = (float) Math.pow(Math.scalb(x, i), 2);
          }
        }
        """
            .formatted(calls);
    try (Compiled compiled = Javac.withKiln().compile(Source.of("All", source)).orThrow()) {
      // The wide variant divides its range, in integers.
      assertThat(compiled.text(compiled.files(".cl").get(0)).replace("count / 4", ""))
          .contains("FloatTrigonometry_sin(")
          .doesNotContain("double", " / ");
    }
  }

  @Test
  void theReferencePageListsEveryRow() throws IOException {
    Map<List<String>, List<Builtin>> groups =
        Builtins.all().stream()
            .collect(
                Collectors.groupingBy(
                    row ->
                        List.of(
                            (row.narrowed() ? "(float) " : "")
                                + row.owner().substring(row.owner().lastIndexOf('.') + 1)
                                + "."
                                + row.name(),
                            String.valueOf(row.ulps()),
                            row.exception().replaceAll(":.*", "")),
                    LinkedHashMap::new,
                    Collectors.toList()));
    var table = new StringBuilder(HEADER);
    groups.forEach(
        (key, rows) ->
            table.append(
                "| `%s` | %s | %s | %s |\n"
                    .formatted(
                        key.get(0),
                        rows.stream()
                            .map(
                                row ->
                                    row.parameters().stream()
                                        .map(Type::javaName)
                                        .collect(Collectors.joining(", ")))
                            .collect(Collectors.joining("; ")),
                        key.get(1),
                        key.get(2))));
    Path page = Path.of("../docs/builtins.md");
    String text = Files.readString(page);
    Snapshot.check(page, text.substring(0, text.indexOf(HEADER)) + table);
  }
}
