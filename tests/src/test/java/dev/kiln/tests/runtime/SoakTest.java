package dev.kiln.tests.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Image2D;
import dev.kiln.Range;
import dev.kiln.tests.soak.Census;
import dev.kiln.tests.soak.Soak;
import dev.kiln.tests.soak.StepsLauncher;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

/** The quick form of {@link Soak}. */
class SoakTest {
  private final PrintStream table = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);

  @Test
  void noHandlesOrDeviceMemoryPileUp() {
    try (Census census = Census.open(() -> 0)) {

      // This JVM's heap is neither fixed nor resident, so its other figures say nothing.
      assertThat(new Soak(TestDevices.STAGED, census, 20).run(20_000, table))
          .noneMatch(line -> line.matches(".*(handles|Device memory).*"));
    }
  }

  @Test
  void aPlantedLeakIsFound() {
    var self = new AtomicReference<Census>();
    IntSupplier leaky =
        () -> {
          self.get().retained(new Object());
          return 0;
        };
    Device device = TestDevices.STAGED;
    try (Census census = Census.open(leaky)) {
      self.set(census);
      assertThat(new Soak(device, census, 0).run(1000, table))
          .anyMatch(line -> line.contains("handles grew"));
    }
  }

  @Test
  void faultsLeaveNothingToTheCollector() {
    Device device = TestDevices.openCl();
    var steps = new StepsLauncher(device);
    Runnable fault =
        () ->
            assertThatThrownBy(
                    () -> steps.pick(Range.of(1), new int[] {-1}, new int[2][0], new int[1]))
                .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    fault.run();
    try (Census census = Census.open(() -> 0)) {
      for (int i = 0; i < 100; i++) {
        fault.run();
      }
      assertThat(census.handles()).isLessThan(10);
    }
  }

  @Test
  void whatIsNeverClosedIsFreed() {
    Device device = TestDevices.openClWith(Map.of("kiln.pool", "0", "kiln.staging", "false"));
    try (Census census = Census.open(() -> 0)) {
      for (int i = 0; i < 10; i++) {
        assertThat(device.queue().openNative().read(device.upload(new int[1])).handle())
            .isNotZero();
        assertThat(device.newImage(Image2D.Format.GRAY8, 1, 1).width()).isOne();
      }
      assertThat(census.live().get("cl_mem")).isPositive();
      for (int i = 0; i < 100 && census.live().containsKey("cl_mem"); i++) {
        census.settle();
        device.queue().finish();
      }
      assertThat(census.live()).doesNotContainKey("cl_mem");
    }
  }
}
