package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.Range;

@SuppressWarnings("NullAway") // Nulls are the subject.
class NullInputsTest {
  record Gain(byte shift, long factor) {}

  @Kernel
  static void scale(@Index int i, boolean wanted, Gain gain, int[] bias, long[] x) {
    x[i] = wanted ? bias[i] + x[i] * gain.factor() + gain.shift() : -x[i];
  }

  @Kernel
  static void fillRows(@Index int i, boolean[] there, int[][] rows) {
    for (int k = 0; there[i] && k < rows[i].length; k++) {
      rows[i][k] += 10 * i;
    }
  }

  @OnEveryDevice
  void anArgumentMayBeNullUntilItIsUsed(Device device) {
    var launcher = new NullInputsTestLauncher(device);
    var gain = new Gain((byte) 1, 10);
    long[] x = {1, 2};
    launcher.scale(Range.of(2), false, null, null, x);
    assertThat(x).containsExactly(-1, -2);

    assertThatNullPointerException()
        .isThrownBy(() -> launcher.scale(Range.of(2), true, gain, null, x))
        .withMessageContaining("bias");
    assertThatNullPointerException()
        .isThrownBy(() -> launcher.scale(Range.of(2), true, null, new int[2], x))
        .withMessageContaining("gain");
    assertThatThrownBy(() -> launcher.scale(Range.of(2), true, null, new int[0], x))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);

    launcher.scale(Range.of(2), true, gain, new int[] {100, 200}, x);
    assertThat(x).containsExactly(91, 181);
  }

  @OnEveryDevice
  void rowsBesideNullOnesComeBack(Device device) {
    var launcher = new NullInputsTestLauncher(device);
    boolean[] there = {false, true, false, true};
    int[][] rows = {null, {1, 2}, null, {3}};
    launcher.fillRows(Range.of(4), there, rows);
    assertThat(rows).isEqualTo(new int[][] {null, {11, 12}, null, {33}});

    try (Kept kept = device.keep((Object) rows)) {
      launcher.fillRows(Range.of(4), there, rows);
      kept.pull((Object) rows);
      assertThat(rows).isEqualTo(new int[][] {null, {21, 22}, null, {63}});
      launcher.fillRows(Range.of(4), there, rows);
    }
    assertThat(rows).isEqualTo(new int[][] {null, {31, 32}, null, {93}});
  }
}
