package dev.kiln.tests.aparapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aparapi.Kernel;
import dev.kiln.Buffer;
import dev.kiln.Device;
import dev.kiln.Kept;
import dev.kiln.Range;
import dev.kiln.UserEvent;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** The calls of an Aparapi class that only the host makes. */
class HostCallsTest {
  static class Logged extends Kernel {
    @Buffer int[] counts = new int[4];
    @Buffer int[] divisors = {1, 2, 3, 4};
    String prefix = "item ";

    int next(int i) {
      return ++counts[i];
    }

    @NoCL
    void log(String text, long value) {}

    @Override
    @dev.kiln.Kernel
    public void run() {
      int i = getGlobalId();
      log(prefix + i + (i % 2 == 0 ? "even " + next(i) : "odd"), counts[i] *= 10);
      this.log(String.format("%d in %s", next(i), Arrays.toString(divisors)), 12 / divisors[i]);
    }
  }

  static class Reversed extends Kernel {
    @Buffer int[] out = {};
    @Local int[] shared = {};

    @Override
    @dev.kiln.Kernel
    public void run() {
      shared[getLocalId()] = getLocalId();
      localBarrier();
      out[getGlobalId()] = shared[getLocalSize() - 1 - getLocalId()];
    }
  }

  static class Half extends Kernel {
    @Buffer int[] sums = {};
    int from;

    @Override
    @dev.kiln.Kernel
    public void run() {
      sums[from + getGlobalId()] += getPassId();
    }
  }

  @Test
  void threadsRunPassesAndPlainJavaOnTheirOwnHalvesOfAnArray() {
    for (Device device : Runs.DEVICES) {
      for (int n : new int[] {4, 20_000}) {
        int[] sums = new int[2 * n];
        IntConsumer work =
            from -> {
              var kernel = new Half();
              kernel.sums = sums;
              kernel.from = from;
              var launcher = new HostCallsTest_HalfLauncher(device, kernel);
              for (int round = 0; round < 30; round++) {
                Arrays.fill(sums, from, from + n, round);
                launcher.run(Range.of(n), 4);
                assertThat(Arrays.stream(sums, from, from + n).distinct()).containsOnly(round + 6);
              }
            };
        var other = CompletableFuture.runAsync(() -> work.accept(n));
        work.accept(0);
        other.join();
      }
    }
  }

  static final class Sized extends Kernel {
    final int[] out = new int[1];
    @Local int[][] tile = new int[2][3];
    @Local int[] line = new int[4];

    @Override
    @dev.kiln.Kernel
    public void run() {
      tile[0][0] = tile.length * 10 + tile[0].length;
      line[0] = line.length;
      out[getGlobalId()] = tile[0][0] * 10 + line[0];
    }
  }

  @Test
  void heldWorkHasTheLocalMemoryOfItsCall() {
    Device device = Device.jtp();
    var kernel = new Sized();
    try (var unused = device.keep(kernel.out);
        var ready = device.newUserEvent()) {
      new HostCallsTest_SizedLauncher(device, kernel).runAsync(Range.of(1), ready);
      kernel.tile = new int[5][6];
      kernel.line = new int[7];
      ready.complete();
    }
    assertThat(kernel.out).containsExactly(234);
  }

  @Test
  void theArgumentsOfACallThatIsLeftOutKeepTheirWritesAndFaults() {
    Range four = Range.of(4);
    int[] expected = Runs.inJava(new Logged(), four, 1).counts;
    assertThat(expected).containsExactly(11, 1, 11, 1);
    for (Device device : Runs.DEVICES) {
      var kernel = new Logged();
      var launcher = new HostCallsTest_LoggedLauncher(device, kernel);
      launcher.run(four);
      assertThat(kernel.counts).isEqualTo(expected);
      kernel.divisors[2] = 0;
      assertThatThrownBy(() -> launcher.run(four)).isInstanceOf(ArithmeticException.class);
    }
  }

  @Test
  void theLargestGroupRunsAndLeftOverCallsDoNoHarm() {
    for (Device device : Runs.DEVICES) {
      var kernel = new Reversed();
      var launcher = new HostCallsTest_ReversedLauncher(device, kernel);
      int most = launcher.getKernelMaxWorkGroupSize();
      assertThat(most).isBetween(64, device.maxGroupSize());
      kernel.out = new int[most];
      kernel.shared = new int[most];
      kernel.setExplicit(true);
      kernel.put(kernel.out);
      launcher.run(Range.of(most).withGroup(most));
      kernel.get(kernel.out).dispose();
      assertThat(kernel.out).startsWith(most - 1, most - 2).endsWith(1, 0);
    }
  }

  /** Changes its input in the midst of the kernel, as another thread could. */
  static final class Meddled extends com.aparapi.Kernel {
    final int[] in = {1};
    final int[] out = {0};

    @NoCL
    void meddle() {
      in[0]++;
    }

    @Override
    @dev.kiln.Kernel
    public void run() {
      meddle();
      out[0] = in[0];
    }
  }

  @Test
  void aHeldLaunchOnJtpFailsIfItsInputChangesWhileItRuns() {
    var kernel = new Meddled();
    Kept kept = Device.jtp().keep(kernel.out);
    UserEvent ready = Device.jtp().newUserEvent();
    new HostCallsTest_MeddledLauncher(Device.jtp(), kernel)
        .runAsync(dev.kiln.Range.of(1), 1, ready);
    ready.complete();
    assertThatThrownBy(kept::close).hasMessageContaining("field in changed");
  }
}
