package dev.kiln.tests.limits;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.tests.differential.CaseFile;
import dev.kiln.tests.differential.Subject;
import dev.kiln.tests.javac.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Each of these would pass the 256 open brackets that drivers take, if it were printed as it is.
 */
class DeepNestingTest {
  private static final int DEPTH = 270;

  @Test
  void theDriverAndTheCheckerTakeDeepStatementsAndExpressions() throws Exception {
    List<String> bodies =
        List.of(
            each("if (small[(x + #) % 16] == # - 260) x += #; else ") + "x = 0;",
            each("if (x != # + 50) { x += # % 3; ")
                + "for (int k = 0; k < 9; k++) { if (k == 2) continue; if (k > i) break; x += k; }"
                + each("}"),
            "x = x" + each(" * 3 ^ #") + ";",
            "x = " + each("x != # + 3 ? (") + "1" + each(") : #") + ";",
            "while (x < 400" + each(" && (x != # + 100") + each(")") + ") x += 7;");
    String kernels =
        IntStream.range(0, bodies.size())
            .mapToObj(
                k ->
                    "@dev.kiln.Kernel static void k%s(@dev.kiln.Index int i, int[] small, int[] out) { int x = small[i]; %s out[i] = x; }"
                        .formatted(k, bodies.get(k)))
            .collect(joining("\n"));
    var file = new CaseFile("Deep", Source.of("Deep", "class Deep {" + kernels + "}"), List.of());
    List<Runnable> cleanUp = new ArrayList<>();
    try {
      // javac's own parser needs more than a default stack for these.
      var compiling = new FutureTask<>(() -> file.compile(cleanUp::add));
      new Thread(null, compiling, "javac", 16 << 20).start();
      List<Subject> compiled = compiling.get();
      assertThat(compiled).hasSameSizeAs(bodies);
      for (Subject kernel : compiled) {
        assertThat(CaseFile.check(kernel, Device.select("opencl"))).as(kernel.name()).isEmpty();
        var checked = new FutureTask<>(() -> CaseFile.check(kernel, Device.select("check")));
        new Thread(null, checked, "small stack", 160 << 10).start();
        assertThat(checked.get()).as(kernel.name()).isEmpty();
      }
    } finally {
      cleanUp.forEach(Runnable::run);
    }
  }

  private static String each(String template) {
    return IntStream.range(0, DEPTH)
        .mapToObj(i -> template.replace("#", "" + i))
        .collect(joining());
  }
}
