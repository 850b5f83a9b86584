package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Specialize;
import dev.kiln.math.Float2;
import dev.kiln.math.Float4;
import java.util.ArrayList;
import java.util.Arrays;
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
  static void evenOnly(@Index int i, int[] in, int[] out) {
    int value = in[i];
    if (i % 2 == 0) {
      out[i + 1] = value;
    }
  }

  @Kernel
  static void addTwice(@Index int i, int[] in, int[] other, int[] out) {
    out[i] = in[i] + other[i];
    out[i] += in[i];
  }

  @Kernel
  static void whereSet(@Index int i, int[] flags, int[] a, int[] b, int[] c, int[] d, int[] out) {
    out[i] = flags[i] == 0 ? 7 : a[i] + b[i] + c[i] + d[i];
  }

  @Kernel
  static void lanes(@Index int i, int count, float[] x, float[] out) {
    Float4 v = Float4.load(x, 4 * i);
    for (int k = 0; k < count; k++) {
      out[8 * i + k] = v.get(k);
    }
  }

  @Kernel
  static void pairsAfter(@Index int pair, int skipped, int[] out) {
    int i = 2 * pair;
    if (i >= skipped) {
      out[i - skipped] = pair;
    }
  }

  enum Step {
    UP,
    DOWN
  }

  @Kernel
  static void step(@Index int i, @Specialize Step step, int[] a) {
    a[i] +=
        switch (step) {
          case UP -> 1;
          case DOWN -> -10;
        };
  }

  @Kernel
  static void registers(@Index int i, @Specialize int n, float[] out) {
    Float2[] own = new Float2[n];
    for (int d = 0; d < n; d++) {
      own[d] = Float2.splat(d);
    }
    for (int d = 0; d < n; d++) {
      out[i] += own[d].sum();
    }
  }

  @Kernel
  static void someRegisters(@Index int i, int skipped, float[] out) {
    Float2[] own = new Float2[3];
    for (int d = 0; d < 3; d++) {
      if (d == skipped) {
        continue;
      }
      own[d] = Float2.splat(d);
    }
    for (int d = 0; d < 3; d++) {
      out[i] += own[d].sum();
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
  @SuppressWarnings("NullAway") // The null is the point.
  void eachConstantOfASpecialisedEnumGetsItsBuild() {
    int[] a = new int[2];
    for (Step step : List.of(Step.UP, Step.DOWN, Step.UP)) {
      launcher.step(Range.of(2), step, a);
    }
    assertThat(a).containsOnly(-8);
    assertThatThrownBy(() -> launcher.step(Range.of(2), null, a))
        .isInstanceOf(NullPointerException.class);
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
  void aDoubtfulAccessKeepsItsOwnCheckAndNoOther() {
    int[] out = new int[4];
    assertThat(logOf(() -> launcher.evenOnly(Range.of(4), new int[] {1, 2, 3, 4}, out)))
        .anyMatch(
            line ->
                line.matches(
                    ".*variant proved_replanned .*, with checks at VariantTest.java:\\d+"));
    assertThat(out).containsExactly(0, 1, 0, 3);
    assertThatThrownBy(() -> launcher.evenOnly(Range.of(3), new int[3], new int[3]))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessageContaining("Index 3 out of bounds for length 3");
    assertThatThrownBy(() -> launcher.evenOnly(Range.of(4), new int[3], new int[4]))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessageContaining("work-item 3");
  }

  @Test
  void anArrayThatIsPassedTwiceKeepsNoCheck() {
    int[] both = {1, 2};
    assertThat(logOf(() -> launcher.addTwice(Range.of(2), both, new int[] {10, 20}, both)))
        .anyMatch(line -> line.contains("variant proved_replanned") && !line.contains("check"));
    assertThat(both).containsExactly(22, 44);
  }

  @Test
  void aKernelWithTooManyPlansKeepsEveryCheck() {
    List<String> variants = new ArrayList<>();
    for (int tooShort : new int[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 1}) {
      int[][] in = new int[4][];
      Arrays.setAll(in, k -> new int[(tooShort >> k & 1) == 0 ? 2 : 0]);
      int[] out = new int[2];
      launcher.whereSet(Range.of(2), new int[2], in[0], in[1], in[2], in[3], out);
      assertThat(out).containsOnly(7);
      variants.add(variant(device.lastLaunch().orElseThrow()));
    }
    assertThat(variants.remove(8)).isEqualTo("checked");
    assertThat(variants).containsOnly("proved_replanned");
  }

  @Test
  void aGuardThatTheBoundsDecideIsNoCheck() {
    float[] x = {1, 2, 3, 4};
    float[] out = new float[8];
    assertThat(logOf(() -> launcher.lanes(Range.of(1), 4, x, out)))
        .anyMatch(line -> line.contains("variant aligned ") && !line.contains("check"));
    assertThat(out).startsWith(x);
    assertThatThrownBy(() -> launcher.lanes(Range.of(1), 5, x, out))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessageContaining("VariantTest.java");
  }

  @Test
  void aGuardOnAMultipleOfTheIndexBoundsIt() {
    int[] out = new int[4];
    launcher.pairsAfter(Range.of(4), 3, out);
    assertThat(variant(device.lastLaunch().orElseThrow())).isEqualTo("proved");
    assertThat(out).containsExactly(0, 2, 0, 3);
  }

  @Test
  void aFilledArrayOfRecordsHasNoNulls() {
    float[] out = new float[1];
    assertThat(logOf(() -> launcher.registers(Range.of(1), 3, out)))
        .anyMatch(line -> line.contains("runs variant") && !line.contains("check"));
    assertThat(out).containsExactly(6);
    assertThatThrownBy(() -> launcher.someRegisters(Range.of(1), 1, out))
        .isInstanceOf(NullPointerException.class);
  }

  private static List<String> logOf(Runnable launch) {
    Logger log = Logger.getLogger("dev.kiln");
    List<String> lines = new ArrayList<>();
    log.setLevel(Level.FINE);
    log.setFilter(entry -> !lines.add(entry.getMessage()));
    try {
      launch.run();
    } finally {
      log.setFilter(null);
      log.setLevel(null);
    }
    return lines;
  }
}
