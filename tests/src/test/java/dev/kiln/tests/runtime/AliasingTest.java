package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Kept;
import dev.kiln.KilnException;
import dev.kiln.Range;
import org.junit.jupiter.api.Test;

class AliasingTest {
  @OnEveryDevice
  void oneArrayTwiceIsTheSameMemory(Device device) {
    var basic = new BasicLauncher(device);
    int[] a = {1, 2, 3};
    basic.twice(Range.of(2), a, a);
    assertThat(a).containsExactly(20, 30, 3);
    basic.add(Range.of(3), 1, a, a);
    assertThat(a).containsExactly(21, 31, 4);
    try (var all = device.upload(new int[] {1, 2, 3, 4})) {
      basic.twiceAsync(Range.of(2), all.slice(1, 2), all.slice(1, 2));
      basic.twiceAsync(Range.of(1), all.slice(0, 1), all.slice(3, 1));
      assertThat(all.download()).containsExactly(2, 30, 40, 40);
    }
  }

  @OnEveryDevice
  void sharedRowsAreTheSameMemoryHoweverTheyAreKept(Device device) {
    for (int way = 0; way < 5; way++) {
      int[] shared = {1, 2};
      int[] other = {7};
      int[][] rows = {shared, other, shared};
      Object[][] ways = {{}, {rows}, {shared}, {other}, {shared, other}};
      try (Kept kept = device.keep(ways[way])) {
        new BasicLauncher(device).bump(Range.of(1), rows, shared);
        new BasicLauncher(device).bump(Range.of(1), rows, shared);
      }
      assertThat(rows).as("way %s", way).isDeepEqualTo(new int[][] {{320, 6}, {9}, {320, 6}});
    }
  }

  @OnEveryDevice
  void aKeptMatrixFollowsItsRowsWhenTheHostSwapsThem(Device device) {
    int[][][] cube = {{{0}, {0}}};
    int[] first = cube[0][0];
    try (Kept kept = device.keep(cube)) {
      cube[0][0] = cube[0][1];
      cube[0][1] = first;
      new BasicLauncher(device).number(Range.of(1, 2, 1), cube);
    }
    assertThat(first).containsExactly(10);
  }

  @Test
  void overlappingSlicesAreTheSameMemoryOnOpenCl() {
    Device device = TestDevices.openCl();
    try (var all = device.upload(new int[] {1, 2, 3})) {
      new BasicLauncher(device).twiceAsync(Range.of(1), all.slice(1, 2), all.slice(1, 1));
      assertThat(all.download()).containsExactly(1, 30, 3);
    }
  }

  @Test
  void jtpRefusesAWrittenSliceThatOverlapsInPart() {
    try (var all = Device.jtp().upload(new int[3])) {
      assertThatThrownBy(
              () -> new BasicLauncher(Device.jtp()).twiceAsync(Range.of(1), all.slice(1, 2), all))
          .isInstanceOf(KilnException.class)
          .hasMessageContaining("overlap in part");
    }
  }

  @OnEveryDevice
  void aStaticTableIsReadAtEachCall(Device device) {
    var basic = new BasicLauncher(device);
    int[] out = new int[4];
    for (int value : new int[] {-5, 20}) {
      Basic.TABLE[1] = value;
      basic.lookUp(Range.of(4), out);
      assertThat(out).containsExactly(10, value, 30, 40);
    }
    basic.lookUp(Range.of(4), Basic.TABLE);
    assertThat(Basic.TABLE).containsExactly(10, 20, 30, 40);
  }
}
