package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Image2D;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.Sampler;
import dev.kiln.Specialize;
import dev.kiln.WorkItem;
import dev.kiln.math.Float4;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HandWrittenTest {
  static class Twins {
    @Kernel(source = {"common.cl", "twins.cl"})
    static void square(@Index int i, float[] x, float[] y) {
      // No device could run this, and none has to.
      y[i] = Float.parseFloat(String.valueOf(x[i] * x[i]));
    }

    @Kernel(source = {"common.cl", "twins.cl"})
    static void sums(
        WorkItem item,
        @Local(4) int[] fixed,
        @Local int[] sized,
        @Local(4) int[] own,
        int[] x,
        int[] out) {
      int l = item.localId(0);
      fixed[l] = x[item.globalId(0)];
      sized[l] = 2 * fixed[l];
      own[l] = 1;
      item.barrier();
      if (l == 0) {
        out[item.groupId(0)] = fixed[1] + sized[2] + own[3];
      }
    }

    @Kernel(source = {"common.cl", "twins.cl"})
    static void scalars(
        @Index int i,
        boolean flag,
        byte b,
        char c,
        long l,
        Float4 v,
        int[] table,
        @Specialize int WIDTH,
        @Specialize float SCALE,
        double[] out) {
      out[i] = (float) ((flag ? 1 : 0) + b + c + l) + v.w() + table[1] + WIDTH * SCALE;
    }

    @Kernel(source = {"common.cl", "twins.cl"})
    static void invert(@Index int x, @Index int y, Image2D in, Sampler sampler, Image2D out) {
      out.write(x, y, new Float4(1, 1, 1, 1).sub(in.sample(sampler, x + 0.5f, y + 0.5f)));
    }

    @Kernel(source = {"common.cl", "twins.cl"})
    static void count(@Index int i, int[] counts) {
      counts[i % 2]++;
    }

    @Kernel(source = {"common.cl", "twins.cl"})
    static void lasts(
        WorkItem item,
        @Local(1) int[] own,
        @Local(1024) int[] first,
        @Local int[] second,
        int[] out) {
      out[0] = 1023 + 1;
    }

    @Kernel
    static void twice(@Index int i, float[] x) {
      x[i] *= 2;
    }
  }

  private static HandWrittenTest_TwinsLauncher on(Device device) {
    return new HandWrittenTest_TwinsLauncher(device);
  }

  private static float[] ramp(int length) {
    float[] ramp = new float[length];
    IntStream.range(0, length).forEach(i -> ramp[i] = i);
    return ramp;
  }

  @OnBothBackEnds
  void runsExactlyItsRange(Device device) {
    float[] y = {-1, -1, -1, -1, -1};
    on(device).square(Range.of(3).withOffset(1), ramp(5), y);
    assertThat(y).containsExactly(-1, 1, 4, 9, -1);
    assertThat(device.lastLaunch().orElseThrow().variant())
        .contains(device.type() == Device.Type.JTP ? "java" : "handwritten");
    assertThatThrownBy(() -> on(device).square(Range.of(5).withGroup(2), ramp(5), y))
        .hasMessageContaining("is hand-written, so the group must divide the range");
  }

  /** 30 floats are too few for a sub-buffer, and 1024 are enough on any device. */
  @OnBothBackEnds
  void takesSlicesAtAnyOffsetInOrderWithOtherKernels(Device device) {
    for (int[] at :
        new int[][] {{30, 71}, {0, 1024}, {1024, 0}, {2048, 1024}, {30, 30}, {1024, 1024}}) {
      try (var all = device.upload(ramp(2100));
          var other = device.newQueue()) {
        on(device).twiceAsync(Range.of(2100), all);
        on(device).on(other).squareAsync(Range.of(40), all.slice(at[0], 40), all.slice(at[1], 40));
        on(device).twiceAsync(Range.of(2100), all);
        float[] expected = ramp(2100);
        for (int i = 0; i < expected.length; i++) {
          int source = i - at[1] + at[0];
          expected[i] = i >= at[1] && i < at[1] + 40 ? 8f * source * source : 4f * i;
        }
        assertThat(all.download()).as("from %s to %s", at[0], at[1]).isEqualTo(expected);
      }
    }
  }

  @OnBothBackEnds
  void startsLateOnSlicesOfSharedMemory(Device device) {
    try (var all = device.allocateShared(float[].class, 2000);
        var gate = device.newUserEvent()) {
      all.upload(ramp(2000));
      on(device).squareAsync(Range.of(2), all.slice(3, 2), all.slice(1024, 2), gate);
      gate.complete();
      assertThat(all.slice(1023, 4).download()).containsExactly(1023, 9, 16, 1026);
    }
  }

  @OnBothBackEnds
  void refusesSlicesThatOverlapInPart(Device device) {
    try (var all = device.upload(ramp(20))) {
      assertThatThrownBy(
              () -> on(device).squareAsync(Range.of(9), all.slice(1, 9), all.slice(2, 9)))
          .hasMessageContaining("in part");
      assertThat(all.download()).isEqualTo(ramp(20));
    }
  }

  @OnBothBackEnds
  void sharesLocalMemory(Device device) {
    int[] out = new int[2];
    on(device).sums(Range.of(8).withGroup(4), 4, IntStream.range(0, 8).toArray(), out);
    assertThat(out).containsExactly(1 + 4 + 1, 5 + 12 + 1);
    assertThat(device.lastLaunch().orElseThrow().variant())
        .contains(device.type() == Device.Type.JTP ? "split" : "handwritten");
  }

  @OnBothBackEnds
  void localMemoryInTheBodyTakesNoParameter(Device device) {
    int[] out = new int[1];
    on(device).lasts(Range.single(), 1024, out);
    assertThat(out).containsExactly(1024);
  }

  @OnBothBackEnds
  void aTwinLosesNoUpdates(Device device) {
    int[] counts = new int[2];
    on(device).count(Range.of(1 << 22), counts);
    assertThat(counts).containsOnly(1 << 21);
  }

  @Test
  void theGroupThatOnlyTheOpenClCRequiresIsChecked() {
    assertThatThrownBy(
            () ->
                on(TestDevices.openCl()).sums(Range.of(8).withGroup(8), 8, new int[8], new int[2]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("requires groups of [4, 1, 1]");
  }

  @OnBothBackEnds
  void passesEveryKindOfValue(Device device) {
    double[] out = new double[1];
    var v = new Float4(0, 0, 0, 0.25f);
    on(device)
        .scalars(
            Range.of(1), true, (byte) -3, (char) 60_000, 7, v, new int[] {0, 100}, -4, -0.5f, out);
    assertThat(out).containsExactly(1 - 3 + 60_000 + 7 + 0.25 + 100 + 2);
  }

  @OnBothBackEnds
  void takesImagesAndSamplers(Device device) {
    try (var in = device.newImage(Image2D.Format.GRAY8, 2, 2);
        var out = device.newImage(Image2D.Format.GRAY8, 2, 2)) {
      in.upload(new byte[] {0, 1, 100, -1});
      var sampler = Sampler.pixels(Sampler.Addressing.CLAMP_TO_EDGE, Sampler.Filter.NEAREST);
      on(device).invert(Range.of(2, 2), in, sampler, out);
      byte[] result = new byte[4];
      out.download(result);
      assertThat(result).containsExactly(-1, -2, 155, 0);
    }
  }

  @Test
  void theSourceShowsGeneratedAndHandWrittenCode() {
    assertThat(on(Device.jtp()).source())
        .contains("Twins_twice")
        .containsOnlyOnce("typedef float real;");
  }
}
