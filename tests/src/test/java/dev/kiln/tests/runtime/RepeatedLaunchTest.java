package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A launch may reuse what an earlier one worked out, but only if that still holds. */
class RepeatedLaunchTest {
  private static final Range TWO = Range.of(2);

  record Shift(int by) {}

  @Kernel
  static void shifted(@Index int i, int by, Shift more, int[] in, int[] out) {
    out[i] = in[i + by + more.by()];
  }

  @OnEveryDevice
  void aProofIsNotReusedForAnotherScalarRangeOrArray(Device device) {
    var launcher = new RepeatedLaunchTestLauncher(device);
    var none = new Shift(0);
    try (var in = device.upload(new int[] {1, 2, 3});
        var shorter = device.upload(new int[] {1, 2})) {
      for (int changed = 0; changed < 4; changed++) {
        try (var out = device.allocate(int[].class, 3)) {
          launcher.shiftedAsync(TWO, 1, none, in, out);
          assertThat(out.download()).containsExactly(2, 3, 0);
          Event beyond =
              launcher.shiftedAsync(
                  changed == 0 ? Range.of(3) : TWO,
                  changed == 1 ? 2 : 1,
                  changed == 2 ? new Shift(1) : none,
                  changed == 3 ? shorter : in,
                  out);
          assertThatThrownBy(beyond::await).isInstanceOf(ArrayIndexOutOfBoundsException.class);
        }
      }
    }
  }

  @OnEveryDevice
  void aNewSliceOrRecordCountsAsAnEarlierOneOnlyIfItIsTheSame(Device device) {
    var launcher = new RepeatedLaunchTestLauncher(device);
    try (var in = device.upload(new int[] {1, 2, 3, 4});
        var out = device.allocate(int[].class, 2)) {
      for (int offset : new int[] {0, 0, 1, 1, 0}) {
        launcher.shiftedAsync(TWO, 0, new Shift(1), in.slice(offset, 3), out);
        assertThat(out.download()).containsExactly(offset + 2, offset + 3);
      }
      Event beyond = launcher.shiftedAsync(TWO, 0, new Shift(1), in.slice(0, 2), out);
      assertThatThrownBy(beyond::await).isInstanceOf(ArrayIndexOutOfBoundsException.class);
    }
  }

  @OnEveryDevice
  void eachSpecialisedValueGetsItsOwnProgram(Device device) {
    var basic = new BasicLauncher(device);
    try (var out = device.allocate(long[].class, 2)) {
      for (int exponent : new int[] {2, 3, 2}) {
        basic.powerAsync(TWO, exponent, 5, out);
        assertThat(out.download()).containsExactly(5, 5 + exponent);
      }
    }
  }

  @OnEveryDevice
  void anyLaunchOfALongChainCanBeAwaited(Device device) {
    var basic = new BasicLauncher(device);
    int length = 5000;
    try (var a = device.allocate(int[].class, 2);
        var b = device.allocate(int[].class, 2)) {
      List<Event> events = new ArrayList<>();
      for (int step = 0; step < length; step++) {
        events.add(
            step % 2 == 0 ? basic.addAsync(TWO, step, a, b) : basic.addAsync(TWO, step, b, a));
      }
      events.get(length - 50).await();
      assertThat(events.subList(0, length - 49)).allMatch(Event::isDone);
      int sum = IntStream.range(0, length).sum();
      assertThat(a.download()).containsExactly(sum, sum);
    }
  }
}
