package dev.kiln.tests.aparapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aparapi.Kernel;
import dev.kiln.Buffer;
import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.UserEvent;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The manual's table. It also shows that the other tests really reach both of Aparapi's modes. */
class DifferencesTest {
  static class Cases extends Kernel {
    @Buffer final float[] in = {-2.5f, Float.NaN, 1, 1 + 0x1p-12f, -1 - 0x1p-11f};
    @Buffer final float[] out = new float[4];
    int minusOne = -1;

    @Override
    @dev.kiln.Kernel
    public void run() {
      out[0] = round(in[0]);
      out[1] = max(in[1], in[2]);
      out[2] = fma(in[3], in[3], in[4]);
      out[3] = (float) mad24(minusOne, 1, 0);
    }
  }

  static class Counting extends Kernel {
    final AtomicInteger[] counts = {new AtomicInteger(), new AtomicInteger()};

    @Override
    @dev.kiln.Kernel
    public void run() {
      atomicInc(counts[0]);
    }
  }

  @Test
  @Timeout(60)
  void anotherThreadsUpdateOfAnAtomicIsNeverLost() throws Exception {
    var apart = new Counting();
    countWhile(apart, () -> apart.counts[1].addAndGet(10)).get();
    assertThat(apart.counts).extracting(AtomicInteger::get).containsExactly(4, 10);

    var same = new Counting();
    assertThatThrownBy(countWhile(same, () -> same.counts[0].addAndGet(10))::get)
        .hasMessageContaining("Another thread changed");
    assertThat(same.counts[0]).hasValue(10);
  }

  /** Makes a change after a launch has copied the atomics, and before it runs. */
  private static Future<Event> countWhile(Counting kernel, Runnable change) {
    Device device = Device.select("check");
    var launcher = new DifferencesTest_CountingLauncher(device, kernel);
    launcher.run(Range.of(0));
    try (UserEvent gate = device.newUserEvent()) {
      var launch = new FutureTask<>(() -> launcher.runAsync(Range.of(4), gate));
      var thread = new Thread(launch);
      thread.start();
      while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
        Thread.onSpinWait();
      }
      change.run();
      gate.complete();
      return launch;
    }
  }

  @Test
  void kilnSidesWithAparapisJavaMode() {
    Range one = Range.of(1);
    float[] java = {-2, Float.NaN, 0, 0xFFFFFF};
    assertThat(Runs.inJava(new Cases(), one, 1).out).isEqualTo(java);
    assertThat(Runs.inOpenCl(new Cases(), one, 1).out).containsExactly(-3, 1, 0x1p-24f, -1);
    for (Device device : Runs.DEVICES) {
      var kernel = new Cases();
      new DifferencesTest_CasesLauncher(device, kernel).run(one);
      assertThat(kernel.out).isEqualTo(java);
    }
  }
}
