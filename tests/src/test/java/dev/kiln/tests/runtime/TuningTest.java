package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Reduce;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tuning from real launches, as new processes see it. */
class TuningTest {
  private static final int SIZE = (1 << 16) + 3;

  @TempDir Path folder;

  @Kernel
  static void step(@Index int i, int turns, int[] from, int[] to) {
    int sum = to[i];
    for (int t = 0; t < turns; t++) {
      sum = 31 * sum + from[i + t];
    }
    to[i] = sum;
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static float total(@Index int i, int[] values) {
    return 1f / values[i];
  }

  /** Each launch needs the last one's result, so none may be left out, repeated or overtaken. */
  public static void main(String[] args) {
    Device device = Device.best();
    var launcher = new TuningTestLauncher(device);
    Range range = Range.of(SIZE);
    int[][] expected = {IntStream.range(1, SIZE + 41).toArray(), new int[SIZE + 40]};
    List<DeviceArray<int[]>> arrays =
        List.of(device.upload(expected[0]), device.upload(expected[1]));
    DeviceArray<float[]> sum = device.upload(new float[1]);
    Set<String> variants = new LinkedHashSet<>();
    Set<String> sums = new HashSet<>();
    String variant = "";
    for (int round = 0;
        round < Integer.getInteger("rounds", Integer.MAX_VALUE) && !variant.endsWith("tuned");
        round++) {
      for (int from = 0; from < 2; from++) {
        variant =
            launcher
                .stepAsync(range, 40, arrays.get(from), arrays.get(1 - from))
                .variant()
                .orElseThrow();
        variants.add(variant);
        for (int i = 0; i < SIZE; i++) {
          step(i, 40, expected[from], expected[1 - from]);
        }
      }
      Event summed = launcher.totalAsync(range, arrays.get(0), sum);
      summed.await();
      sums.add(summed.variant().orElseThrow());
    }
    System.out.println(
        "variants " + variants + ", of the sum " + sums + ", last <" + variant + ">");
    System.out.println("right " + Arrays.equals(arrays.get(0).download(), expected[0]));
  }

  @Test
  void triesCandidatesOnRealLaunchesAndKeepsItsChoiceForTheNextProcess() throws Exception {
    String first = child("-Dkiln.tune.after=0");
    assertThat(first)
        .contains("merged_4u4, tuning", "groups of 32, tuning", "of the sum [wide]", "right true");
    String chosen = first.substring(first.indexOf('<') + 1, first.indexOf('>'));

    String second = child("-Dkiln.profile=true");
    assertThat(second).contains("<" + chosen + ">", "right true").doesNotContain("tuning");
    assertThat(second.lines().filter(line -> line.startsWith("TuningTest.step")))
        .singleElement()
        .asString()
        .endsWith(chosen);
  }

  @Test
  void leavesAKernelAloneUntilItHasUsedEnoughTime() throws Exception {
    assertThat(child("-Dkiln.tune.after=1000000", "-Drounds=100"))
        .contains("variants [proved]", "right true");
  }

  @Test
  void canBeTurnedOff() throws Exception {
    assertThat(child("-Dkiln.tune=false", "-Dkiln.tune.after=0", "-Drounds=100"))
        .contains("variants [proved]", "right true");
  }

  private String child(String... options) throws Exception {
    String[] all =
        Stream.concat(Stream.of("-Dkiln.cache=" + folder.resolve("cache")), Stream.of(options))
            .toArray(String[]::new);
    return NewJvm.run(TuningTest.class, folder, Map.of("KILN_DEVICE", "opencl"), all);
  }
}
