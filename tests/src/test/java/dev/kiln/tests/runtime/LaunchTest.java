package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Device;
import dev.kiln.Range;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LaunchTest {
  @OnEveryDevice
  void runsExactlyTheRange(Device device) {
    var basic = new BasicLauncher(device);
    int[] in = IntStream.range(0, 5000).toArray();
    int[] out = new int[5000];
    out[0] = -1;
    basic.add(Range.of(1009).withOffset(7), 3, in, out);
    basic.add(Range.of(0), 9, in, out);
    assertThat(out)
        .isEqualTo(
            IntStream.of(in).map(i -> i == 0 ? -1 : i < 7 || i >= 1016 ? 0 : i + 3).toArray());
  }

  @OnEveryDevice
  void runsInThreeDimensions(Device device) {
    int[][][] out = new int[2][2][3];
    new BasicLauncher(device).number(Range.of(3, 2, 2), out);
    assertThat(out)
        .isDeepEqualTo(
            new int[][][] {{{0, 1, 2}, {10, 11, 12}}, {{100, 101, 102}, {110, 111, 112}}});
  }

  @OnEveryDevice
  void groupsSeeTheirIdsAndShareLocalMemory(Device device) {
    var basic = new BasicLauncher(device);
    int[] counts = new int[4];
    basic.countGroups(Range.of(8, 4), counts);
    assertThat(counts).containsExactly(16, 48, 16, 48);
    int[] values = IntStream.range(0, 24).toArray();
    int[] sums = new int[3];
    basic.groupSums(Range.of(24).withGroup(8), 8, values, values, sums);
    assertThat(sums).containsExactly(28, 92, 156);
  }

  @OnEveryDevice
  void eachSpecialValueGetsItsOwnResult(Device device) {
    var basic = new BasicLauncher(device);
    long[] out = new long[3];
    basic.power(Range.of(3), 2, Long.MIN_VALUE, out);
    assertThat(out).containsExactly(Long.MIN_VALUE, Long.MIN_VALUE + 2, Long.MIN_VALUE + 4);
    basic.power(Range.of(3), 5, -1, out);
    assertThat(out).containsExactly(-1, 4, 9);
  }

  @OnEveryDevice
  void reductionsRepeatTheirBitsBlockingOrNot(Device device) {
    var basic = new BasicLauncher(device);
    var random = new Random(3);
    float[] values = new float[100_003];
    double exact = 0;
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat();
      exact += values[i];
    }
    Range range = Range.of(values.length);
    float sum = basic.sum(range, values);
    assertThat((double) sum).isCloseTo(exact, within(0.1));
    try (var in = device.upload(values);
        var results = device.upload(new float[] {1, 2, 3, 4})) {
      basic.sumAsync(range, in, results.slice(1, 3));
      basic.sumAsync(Range.of(0), in, results.slice(2, 1));
      assertThat(results.download()).containsExactly(1, sum, 0, 4);
    }
    values[77_777] = 2;
    assertThat(basic.best(range, values)).isEqualTo(new Basic.Best(2, 77_777));
    assertThat(basic.best(Range.of(0), values)).isEqualTo(Basic.worst());
  }

  @OnEveryDevice
  void aFaultNamesKernelLineAndItemAndTheDeviceCarriesOn(Device device) {
    var basic = new BasicLauncher(device);
    int[] out = new int[3];
    assertThatThrownBy(() -> basic.gather(Range.of(3), new int[] {0, 9, 1}, new int[2], out))
        .isExactlyInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessageMatching(
            "Index 9 out of bounds for length 2 "
                + "\\(in kernel Basic.gather at Basic.java:\\d+, work-item 1\\)");
    basic.gather(Range.of(3), new int[] {1, 0, 1}, new int[] {5, 6}, out);
    assertThat(out).containsExactly(6, 5, 6);
  }

  @OnEveryDevice
  void aFaultLeavesNoItemWaitingAtABarrier(Device device) {
    int[] at = new int[24];
    at[13] = -1;
    assertThatThrownBy(
            () ->
                new BasicLauncher(device)
                    .groupSums(Range.of(24).withGroup(8), 8, at, at, new int[3]))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessageContaining("work-item 13");
  }

  @OnEveryDevice
  void badLaunchesAreRefusedByName(Device device) {
    var basic = new BasicLauncher(device);
    int[] a = new int[8];
    assertThatNullPointerException()
        .isThrownBy(() -> basic.add(Range.of(1), 0, null, a))
        .withMessage("Basic.add: argument in is null");
    assertThatNullPointerException()
        .isThrownBy(() -> basic.bump(Range.of(1), new int[][] {a, null}, a))
        .withMessageContaining("is null (in kernel Basic.bump at Basic.java");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> basic.add(Range.of(2, 2), 0, a, a))
        .withMessageContaining("rank 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> basic.groupSums(Range.of(8), 8, a, a, a))
        .withMessageContaining("withGroup");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> basic.groupSums(Range.of(8).withGroup(3), 8, a, a, a))
        .withMessageContaining("divide");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> basic.countGroups(Range.of(8, 4).withGroup(2, 2), a))
        .withMessageContaining("[4, 2]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> basic.add(Range.of(8).withGroup(1 << 20), 0, a, a))
        .withMessageContainingAll("1048576", String.valueOf(device.maxGroupSize()));
  }

  @Test
  void tooMuchLocalMemoryIsRefusedWithBothNumbers() {
    Device device = TestDevices.openCl();
    int[] a = new int[8];
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> new BasicLauncher(device).groupSums(Range.of(8).withGroup(8), 1 << 29, a, a, a))
        .withMessageContainingAll("needs 21474836", String.valueOf(device.localMemory()));
  }

  @Test
  void saysWhichVariantRan() {
    Device device = TestDevices.openCl();
    Device checking = TestDevices.openClWith(Map.of("kiln.checked", "true"));
    for (Device each : new Device[] {device, checking, Device.jtp()}) {
      new BasicLauncher(each).add(Range.of(4), 1, new int[4], new int[4]);
    }
    assertThat(device.lastLaunch().orElseThrow().variant().orElseThrow()).isNotEqualTo("checked");
    assertThat(checking.lastLaunch().orElseThrow().variant()).contains("checked");
    assertThat(Device.jtp().lastLaunch().orElseThrow().variant()).contains("java");
    assertThat(new BasicLauncher(device).source()).contains("kernel void");
  }
}
