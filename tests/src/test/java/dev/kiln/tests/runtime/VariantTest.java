package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.math.Float4;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

/** Natural kernels that must keep their proofs. */
class VariantTest {
  private final Device device = TestDevices.openCl();
  private final VariantTestLauncher launcher = new VariantTestLauncher(device);

  @Kernel
  static void optional(@Index int i, boolean biased, int[] bias, int[] out) {
    out[i] = biased ? bias[i] : 7;
  }

  @Kernel
  static void rowFromData(@Index int i, int width, int[] rows, int[] out) {
    out[rows[i] * width + i] = 1;
  }

  @Kernel
  static void vectors(@Index int i, float[] x) {
    Float4.splat(i).store(x, 4 * i);
  }

  @Kernel
  static void evenOnly(@Index int i, int[] out) {
    if (i % 2 == 0) {
      out[i + 1] = 1;
    }
  }

  private static String variant(Event launch) {
    launch.await();
    return launch.variant().orElseThrow();
  }

  @Test
  void aBranchThatIsNotTakenAsksNothing() {
    try (DeviceArray<int[]> none = device.allocate(int[].class, 0);
        DeviceArray<int[]> out = device.allocate(int[].class, 3)) {
      assertThat(variant(launcher.optionalAsync(Range.of(3), false, none, out)))
          .isNotEqualTo("checked");
      assertThat(out.download()).containsOnly(7);
    }
  }

  @Test
  void anIndexFromDataKeepsOnlyItsOwnCheck() {
    try (DeviceArray<int[]> rows = device.upload(new int[] {1, 0});
        DeviceArray<int[]> out = device.allocate(int[].class, 4)) {
      assertThat(variant(launcher.rowFromDataAsync(Range.of(2), 2, rows, out))).isEqualTo("proved");
      assertThat(out.download()).containsExactly(0, 1, 1, 0);
    }
  }

  @Test
  void aSliceCanBeAligned() {
    try (DeviceArray<float[]> x = device.allocate(float[].class, 12)) {
      assertThat(variant(launcher.vectorsAsync(Range.of(2), x.slice(4, 8))))
          .isEqualTo("aligned_sliced");
      assertThat(x.download()).containsExactly(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1);
    }
  }

  @Test
  void theLogNamesTheLineThatLostTheProofs() {
    Logger log = Logger.getLogger("dev.kiln");
    List<String> lines = new ArrayList<>();
    log.setLevel(Level.FINE);
    log.setFilter(entry -> !lines.add(entry.getMessage()));
    try {
      launcher.evenOnly(Range.of(4), new int[4]);
    } finally {
      log.setFilter(null);
      log.setLevel(null);
    }
    assertThat(lines)
        .anyMatch(
            line -> line.matches(".*variant checked .* check at VariantTest.java:\\d+ might fail"));
  }
}
