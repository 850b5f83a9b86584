package dev.kiln.tests.runtime;

import static dev.kiln.Sampler.Addressing.CLAMP_TO_BORDER;
import static dev.kiln.Sampler.Addressing.CLAMP_TO_EDGE;
import static dev.kiln.Sampler.Addressing.MIRRORED_REPEAT;
import static dev.kiln.Sampler.Addressing.REPEAT;
import static dev.kiln.Sampler.Filter.LINEAR;
import static dev.kiln.Sampler.Filter.NEAREST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.Image2D.Format;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.Sampler;
import dev.kiln.WorkItem;
import dev.kiln.math.Float4;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class ImageTest {
  static class Filters {
    static final Sampler EDGE = Sampler.pixels(CLAMP_TO_EDGE, NEAREST);
    Image2D source;

    @Kernel
    static void shift(@Index int x, @Index int y, Image2D in, int by, float gain, Image2D out) {
      out.write(x, y, in.read(x + by, y).mul(gain));
    }

    @Kernel
    static void probe(@Index int i, Image2D image, Sampler sampler, float[] points, float[] out) {
      image.sample(sampler, points[2 * i], points[2 * i + 1]).store(out, 4 * i);
    }

    @Kernel(math = MathMode.FAST)
    static void rowSums(@Index int y, Image2D image, Sampler sampler, float[] sums) {
      for (int x = 0; x < image.width(); x++) {
        sums[y] += image.sample(sampler, x, y).x();
      }
    }

    @Kernel
    static void scatter(@Index int i, int[] rows, Image2D out) {
      for (int x = 0; x < out.width(); x++) {
        out.write(x, rows[x] + i, new Float4(1, 0, 0, 0));
      }
    }

    @Kernel
    @Reduce(Reduce.Op.SUM)
    static float spread(@Index int i, float[] values, Image2D in, Image2D out) {
      IntFunction<Float4> pixel = x -> in.read(x, 0);
      out.write(i, 0, pixel.apply(i).mul(values[i]));
      return pixel.apply(i).x();
    }

    @Kernel(group = 2)
    void neighbours(WorkItem item, @Local(2) float[] tile, float[] out) {
      int x = item.globalId(0);
      tile[item.localId(0)] = left(source, EDGE, x);
      item.barrier();
      out[x] = tile[1 - item.localId(0)] + source.height();
    }

    static float left(Image2D image, Sampler sampler, int x) {
      return image.sample(sampler, x - 0.5f, 0.5f).x();
    }
  }

  private static ImageTest_FiltersLauncher on(Device device) {
    return new ImageTest_FiltersLauncher(device);
  }

  private static Object noise(Format format, int pixels) {
    var random = new Random(1);
    Object array =
        Array.newInstance(format.arrayType().getComponentType(), pixels * format.channels());
    for (int i = 0; i < Array.getLength(array); i++) {
      if (array instanceof float[] floats) {
        floats[i] = random.nextFloat();
      } else if (array instanceof short[] shorts) {
        shorts[i] = (short) random.nextInt();
      } else {
        ((byte[]) array)[i] = (byte) random.nextInt();
      }
    }
    return array;
  }

  private static float[] probe(Image2D image, Sampler sampler, float... points) {
    float[] out = new float[2 * points.length];
    on(image.device()).probe(Range.of(points.length / 2), image, sampler, points, out);
    return out;
  }

  @OnBothBackEnds
  void everyFormatStartsClearAndSurvivesAKernel(Device device) {
    for (Format format : Format.values()) {
      try (var in = device.newImage(format, 37, 5);
          var out = device.newImage(format, 37, 5)) {
        Object pixels = noise(format, 37 * 5);
        Object result = noise(format, 37 * 5);
        out.download(result);
        assertThat(result)
            .isEqualTo(
                Array.newInstance(format.arrayType().getComponentType(), Array.getLength(result)));
        in.upload(pixels);
        Event copy = on(device).shiftAsync(Range.of(37, 5), in, 0, 1, out);
        out.download(result);
        assertThat(result).as("%s", format).isEqualTo(pixels);
        assertThat(copy.variant()).contains(device.type() == Device.Type.JTP ? "java" : "proved");
      }
    }
  }

  @OnBothBackEnds
  void integerFormatsRoundAndSaturateAndOtherPixelsStay(Device device) {
    try (var in = device.newImage(Format.GRAY_FLOAT, 6, 1);
        var out = device.newImage(Format.GRAY8, 6, 1)) {
      in.upload(new float[] {-1, 2, 10.3f / 255, 10.7f / 255, Float.NaN, 1});
      byte[] result = {9, 9, 9, 9, 9, 9};
      out.upload(result);
      on(device).shift(Range.of(5, 1), in, 0, 1, out);
      out.download(result);
      assertThat(result).containsExactly(0, -1, 10, 11, 0, 9);
    }
  }

  @OnBothBackEnds
  void samplersFollowTheSpecification(Device device) {
    try (var image = device.newImage(Format.GRAY_FLOAT, 4, 1)) {
      image.upload(new float[] {8, 16, 32, 64});
      assertThat(probe(image, Sampler.pixels(CLAMP_TO_BORDER, NEAREST), -0.5f, 0.5f))
          .containsExactly(0, 0, 0, 1);
      assertRow(image, Sampler.pixels(CLAMP_TO_EDGE, NEAREST), -7, 8, 1, 16, 1.9f, 16, 9, 64);
      assertRow(image, Sampler.pixels(CLAMP_TO_EDGE, LINEAR), 0, 8, 1, 12, 2.75f, 40, 4, 64);
      assertRow(image, Sampler.pixels(CLAMP_TO_BORDER, LINEAR), -1, 0, 0, 4, 4.25f, 16);
      assertRow(image, Sampler.normalized(CLAMP_TO_EDGE, LINEAR), 0.5f, 24, 2, 64);
      assertRow(image, Sampler.normalized(REPEAT, NEAREST), -0.125f, 64, 3.375f, 16);
      assertRow(image, Sampler.normalized(REPEAT, LINEAR), 0, 36, 1.25f, 12);
      assertRow(image, Sampler.normalized(MIRRORED_REPEAT, NEAREST), -0.375f, 16, 1.375f, 32);
      assertRow(image, Sampler.normalized(MIRRORED_REPEAT, LINEAR), 1, 64, 1.25f, 48);
      assertRow(image, Filters.EDGE, Float.NaN, 8, Float.POSITIVE_INFINITY, 64, -1e30f, 8);
    }
    assertThatThrownBy(() -> Sampler.pixels(REPEAT, NEAREST))
        .hasMessageContaining("needs normalised");
  }

  /** It is fast, so that Rusticl runs it without any help with subnormals. */
  @OnBothBackEnds
  void aLoopSamples(Device device) {
    try (var image = device.newImage(Format.GRAY_FLOAT, 2, 2)) {
      image.upload(new float[] {8, 16, 32, 64});
      float[] sums = new float[2];
      new ImageTest_FiltersLauncher(device).rowSums(Range.of(2), image, Filters.EDGE, sums);
      assertThat(sums).containsExactly(24, 96);
    }
  }

  /** Takes pairs of a coordinate and the value there. */
  private static void assertRow(Image2D image, Sampler sampler, float... pairs) {
    for (int i = 0; i < pairs.length; i += 2) {
      assertThat(probe(image, sampler, pairs[i], 0.5f)[0])
          .as("%s at %s", sampler, pairs[i])
          .isEqualTo(pairs[i + 1]);
    }
  }

  /** A GPU has eight bits for each weight, so each of the two can be 1/256 off. */
  @Test
  void openClAndJavaAgreeForEverySamplerAndFormat() {
    var random = new Random(2);
    double worst = 0;
    for (Format format : Format.values()) {
      try (var cl = TestDevices.openCl().newImage(format, 7, 5);
          var java = Device.jtp().newImage(format, 7, 5)) {
        cl.upload(noise(format, 35));
        java.upload(noise(format, 35));
        for (Sampler sampler : samplers()) {
          float[] points = new float[1000];
          for (int i = 0; i < points.length; i++) {
            int side = i % 2 == 0 ? 7 : 5;
            // Clear of the edges of pixels, where rounding decides which is nearest.
            float at = random.nextInt(-3 * side, 3 * side) + random.nextFloat(0.02f, 0.98f);
            points[i] = sampler.normalized() ? at / side : at;
          }
          float[] actual = probe(cl, sampler, points);
          float[] expected = probe(java, sampler, points);
          boolean coarse = sampler.filter() == LINEAR && cl.device().type() != Device.Type.CPU;
          for (int i = 0; i < actual.length; i++) {
            worst = Math.max(worst, Math.abs(actual[i] - expected[i]));
            if (!(Math.abs(actual[i] - expected[i]) <= (coarse ? 2f / 256 : 1e-5f))) {
              assertThat(actual[i])
                  .as(
                      "%s, %s, channel %s at %s, %s",
                      format, sampler, i % 4, points[i / 4 * 2], points[i / 4 * 2 + 1])
                  .isEqualTo(expected[i]);
            }
          }
          assertThat(probe(cl, sampler, Float.NaN, Float.POSITIVE_INFINITY, 3e38f, -3e38f))
              .containsExactly(
                  probe(java, sampler, Float.NaN, Float.POSITIVE_INFINITY, 3e38f, -3e38f),
                  within(0.01f));
        }
      }
    }
    System.out.println(
        "Sampling on " + TestDevices.openCl().name() + " is within " + worst + " of Java's");
  }

  private static List<Sampler> samplers() {
    List<Sampler> all = new ArrayList<>();
    for (Sampler.Filter filter : Sampler.Filter.values()) {
      all.add(Sampler.pixels(CLAMP_TO_EDGE, filter));
      all.add(Sampler.pixels(CLAMP_TO_BORDER, filter));
      for (Sampler.Addressing addressing : Sampler.Addressing.values()) {
        all.add(Sampler.normalized(addressing, filter));
      }
    }
    return all;
  }

  @OnBothBackEnds
  void aBadCoordinateThrowsAsInJavaAndSpoilsWhatWasWritten(Device device) {
    try (var in = device.newImage(Format.GRAY8, 4, 1);
        var out = device.newImage(Format.GRAY8, 4, 1)) {
      assertThatThrownBy(() -> on(device).shift(Range.of(4, 1), in, 1, 1, out))
          .isExactlyInstanceOf(IndexOutOfBoundsException.class)
          .hasMessageMatching(
              "Index 4 out of bounds for length 4 .* at ImageTest.java:\\d+, work-item \\(3, 0\\).");
      on(device).scatterAsync(Range.of(1), device.upload(new int[] {0, -2, 0, 0}), out);
      byte[] result = new byte[4];
      assertThatThrownBy(() -> out.download(result))
          .hasMessageContaining("Index -2 out of bounds for length 1");
      out.upload(new byte[] {1, 2, 3, 4});
      out.download(result);
      assertThat(result).containsExactly(1, 2, 3, 4);
    }
  }

  @OnBothBackEnds
  void imagesAndSamplersComeFromFieldsAndGoThroughHelpers(Device device) {
    var filters = new Filters();
    var launcher = new ImageTest_FiltersLauncher(device, filters);
    float[] out = new float[4];
    assertThatThrownBy(() -> launcher.neighbours(Range.of(4), out))
        .hasMessageContaining("field source is null");
    try (var image = device.newImage(Format.GRAY_FLOAT, 4, 1)) {
      filters.source = image;
      image.upload(new float[] {10, 20, 30, 40});
      launcher.resident(() -> launcher.neighbours(Range.of(4), out));
    }
    assertThat(out).containsExactly(11, 11, 31, 21);
  }

  @OnBothBackEnds
  void aReductionReadsThroughALambdaAndWrites(Device device) {
    try (var in = device.newImage(Format.GRAY_FLOAT, 5, 1);
        var out = device.newImage(Format.GRAY_FLOAT, 5, 1)) {
      float[] values = {1, 2, 3, 4, 5};
      in.upload(values);
      assertThat(on(device).spread(Range.of(5), values, in, out)).isEqualTo(15);
      out.download(values);
      assertThat(values).containsExactly(1, 4, 9, 16, 25);
    }
  }

  @OnBothBackEnds
  void copiesWithSlicesAreOrderedAcrossQueues(Device device) {
    try (var image = device.newImage(Format.RGBA8, 1, 2);
        var array =
            device.upload(new byte[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
        var queue = device.newQueue()) {
      queue.copyAsync(array.slice(1, 8), image);
      device.queue().copyAsync(image, array.slice(10, 8));
      assertThat(array.slice(9, 10).download()).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 0);
    }
    // Frames of one array, at offsets that any device could give a sub-buffer.
    try (var image = device.newImage(Format.GRAY8, 1, 1);
        var frames = device.allocate(byte[].class, 2049)) {
      frames.slice(1024, 1).fill(7);
      device.queue().copyAsync(frames.slice(1024, 1), image);
      device.queue().copyAsync(image, frames.slice(2048, 1));
      assertThat(frames.download()).startsWith(0).endsWith(0, 7);
    }
  }

  @OnBothBackEnds
  void heldWorkOnOtherMemoryDoesNotBlockAnImage(Device device) {
    try (var gate = device.newUserEvent()) {
      device.queue().barrier(gate);
      try (var image = device.newImage(Format.GRAY16, 1, 1)) {
        short[] pixel = {5};
        image.download(pixel);
        assertThat(pixel).containsExactly(0);
      }
      gate.complete();
    }
  }

  @OnBothBackEnds
  void misuseIsRefused(Device device) {
    assertThatThrownBy(() -> device.newImage(Format.RGBA8, 0, 1)).hasMessageContaining("not 0 x 1");
    assertThatThrownBy(() -> device.newImage(Format.RGBA8, 32_768, 32_768))
        .isInstanceOf(IllegalArgumentException.class);
    Image2D image = device.newImage(Format.RGBA8, 2, 2);
    Range all = Range.of(2, 2);
    assertThatThrownBy(() -> image.upload(new int[4]))
        .hasMessageContaining("is byte[] of length 16, not int[] of length 4");
    assertThatThrownBy(() -> image.download(new byte[15])).hasMessageContaining("length 15");
    assertThatThrownBy(() -> on(device).shift(all, image, 0, 1, image))
        .hasMessageContaining("is the same image as in");
    Device other = device.equals(Device.jtp()) ? TestDevices.openCl() : Device.jtp();
    assertThatThrownBy(() -> on(other).shift(all, image, 0, 1, image))
        .hasMessageContaining("is on " + device.name());
    if (!device.equals(Device.jtp())) {
      assertThatThrownBy(() -> image.read(0, 0)).hasMessageContaining("Only kernels");
    }
    image.close();
    assertThatThrownBy(() -> image.upload(new byte[16])).hasMessage("The image is closed");
  }
}
