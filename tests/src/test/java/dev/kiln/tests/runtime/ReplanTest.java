package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.logging.ConsoleHandler;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans that are made at launch, as new processes see them. */
class ReplanTest {
  private static final Logger LOGGER = Logger.getLogger("dev.kiln");

  @TempDir Path folder;

  @Kernel
  static void add(@Index int i, int[] a, int[] b, int[] sum) {
    sum[i] = a[i] + b[i];
  }

  public static void main(String[] args) {
    var handler = new ConsoleHandler();
    handler.setLevel(Level.FINE);
    LOGGER.setLevel(Level.FINE);
    LOGGER.addHandler(handler);
    int[] both = {1, 2};
    new ReplanTestLauncher(Device.best()).add(Range.of(2), both, new int[] {10, 20}, both);
    System.out.println(Arrays.toString(both));
  }

  @Test
  void aSecondProcessFindsThePlanInTheCache() throws Exception {
    assertThat(child()).contains("Planning add", "variant proved_replanned", "[11, 22]");
    assertThat(child()).contains("variant proved_replanned", "[11, 22]").doesNotContain("Planning");
  }

  private String child() throws Exception {
    String cache = "-Dkiln.cache=" + folder.resolve("cache");
    return NewJvm.run(ReplanTest.class, folder, Map.of("KILN_DEVICE", "opencl"), cache);
  }
}
