package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Kept;
import dev.kiln.Mapping;
import dev.kiln.Range;
import dev.kiln.UserEvent;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the end of a scope copies back. */
@SuppressWarnings("try")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CopyBackTest {
  private static final Range ONE = Range.of(1);

  static List<Device> devices() {
    return List.of(TestDevices.openCl(), Device.jtp(), Device.select("check"));
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aHostWriteAfterAPullOrAPushStays(Device device) {
    var basic = new BasicLauncher(device);
    int[] pulled = {1, 0};
    int[] pushed = {1, 0};
    try (Kept outer = device.keep(pulled, pushed)) {
      basic.add(ONE, 1, pulled, pulled);
      basic.add(ONE, 1, pushed, pushed);
      try (Kept inner = device.keep(pulled)) {
        inner.pull(pulled);
      }
      pushed[0] = 5;
      outer.push(pushed);
      basic.add(ONE, 1, pulled, new int[1]);
      pulled[1] = 99;
      pushed[1] = 99;
    }
    assertThat(pulled).containsExactly(2, 99);
    assertThat(pushed).containsExactly(5, 99);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void eachRowCountsByItself(Device device) {
    int[][] rows = {{1}, {}, {2}, {3}, {4}};
    try (Kept kept = device.keep((Object) rows)) {
      kept.view(rows).slice(0, 4).fill(7);
      kept.pull(rows[2]);
      kept.pull(rows[3]);
      kept.view(rows[3]).fill(8);
      rows[2][0] += 10;
      rows[4][0] += 10;
    }
    assertThat(rows).isDeepEqualTo(new int[][] {{7}, {}, {17}, {8}, {14}});
  }

  @ParameterizedTest
  @MethodSource("devices")
  void everyKindOfWriteAfterAPullComesBack(Device device) {
    var basic = new BasicLauncher(device);
    try (DeviceArray<int[]> seven = device.upload(new int[] {7})) {
      List<Consumer<DeviceArray<int[]>>> writes =
          List.of(
              part -> part.fill(7),
              part -> part.upload(new int[] {7}),
              part -> device.queue().copyAsync(seven, part),
              part -> basic.addAsync(ONE, 0, seven, part),
              part -> {
                try (Mapping mapping = part.map(Mapping.Access.WRITE)) {
                  mapping.bytes().putInt(0, 7);
                }
              });
      for (Consumer<DeviceArray<int[]>> write : writes) {
        int[] a = new int[2];
        try (Kept kept = device.keep(a)) {
          kept.view(a).fill(1);
          kept.pull(a);
          write.accept(kept.view(a).slice(1, 1));
        }
        assertThat(a).containsExactly(1, 7);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void soDoesOneThatAnotherThreadStartsDuringThePull(Device device) throws InterruptedException {
    int[][] rows = {{0}, {0}};
    try (Kept kept = device.keep((Object) rows);
        UserEvent gate = device.newUserEvent()) {
      device.queue().fillAsync(kept.view(rows), 1, gate);
      var puller = new Thread(() -> kept.pull(rows));
      puller.start();
      while (puller.getState() != Thread.State.WAITING && puller.isAlive()) {
        Thread.sleep(1);
      }
      device.queue().fillAsync(kept.view(rows[0]), 2);
      gate.complete();
      puller.join();
      rows[1][0] += 10;
    }
    assertThat(rows).isDeepEqualTo(new int[][] {{2}, {11}});
  }

  @ParameterizedTest
  @MethodSource("devices")
  void theFailuresOfLaterArraysAreSuppressed(Device device) {
    var basic = new BasicLauncher(device);
    int[] first = {0};
    int[] second = {0};
    int[] sound = {0};
    Kept kept = device.keep(first, second, sound);
    try (DeviceArray<int[]> at = device.upload(new int[] {5, 6});
        DeviceArray<int[]> in = device.upload(new int[1])) {
      basic.gatherAsync(ONE, at.slice(0, 1), in, kept.view(first));
      basic.gatherAsync(ONE, at.slice(1, 1), in, kept.view(second));
      kept.view(sound).fill(1);
      // A pull that fails leaves the array to be copied back.
      assertThatThrownBy(() -> kept.pull(first)).hasMessageContaining("Index 5");
      Throwable thrown = catchThrowable(kept::close);
      assertThat(thrown).hasMessageContaining("Index 5");
      assertThat(thrown.getSuppressed()).hasSize(1);
      assertThat(thrown.getSuppressed()[0]).hasMessageContaining("Index 6");
    }
    assertThat(sound).containsExactly(1);
  }
}
