package dev.kiln.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random programs that pass as compiled must fail once the compiler's output is spoilt. They run in
 * another JVM, because a kernel without its conditions reaches outside its arrays.
 */
class PlantedFaultTest {
  @ParameterizedTest
  @CsvSource({
    "condition, 'variant (?!checked).*(but Kiln returns|was written)'",
    "operator, 'Java gives .*, Kiln '"
  })
  void isFound(String plant, String report) throws Exception {
    Child child =
        Child.harness(
            Map.of(),
            "random --device opencl --seed 24 --count 20 --threads 1 --failures 1 --plant "
                + plant);

    assertThat(child.output()).containsPattern("FAIL seed \\d+: .*" + report).contains("@Kernel");
    assertThat(child.status()).isEqualTo(1);
  }
}
