package dev.kiln.tests.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.tests.runtime.NewJvm;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** At these sizes, a pass that is exponential in the depth would never end. */
class HugeKernelsTest {
  @Test
  void eachCompilesOrGetsANumberedErrorInASmallHeap(@TempDir Path folder) throws Exception {
    String compile = "squares=100 barrierLoops=50 triangle=40 pureDoubling=60 variables=600";
    String refused = "doubling=40 calls=300 records=30";

    String output =
        NewJvm.run(
            HugeKernels.class,
            folder,
            Map.of(),
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-Dshapes=" + compile + " " + refused);

    for (String shape : compile.split(" ", -1)) {
      assertThat(output).contains(shape + " compiles");
    }
    assertThat(output)
        .contains(
            "doubling=40 [KILN024]",
            "calls=300 [KILN024]",
            "records=30 [KILN024] With its helpers");
  }
}
