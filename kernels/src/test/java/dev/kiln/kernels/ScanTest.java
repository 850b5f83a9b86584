package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.DeviceArray;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScanTest {
  private static final int[] SIZES = {0, 1, 3, 127, 4096, 4097, 70_001};

  @OnEveryTarget
  void intsWrapAsInJava(Target target) {
    try (var scan = target.open(Scan::ofInt)) {
      for (int n : SIZES) {
        int[] in = new Random(n).ints(n).toArray();
        int[] sums = in.clone();
        Arrays.parallelPrefix(sums, Integer::sum);
        int[] out = new int[n];
        scan.inclusive(in, out);
        assertThat(out).isEqualTo(sums);
        scan.exclusive(in, in);
        assertThat(in).isEqualTo(IntStream.range(0, n).map(i -> i > 0 ? sums[i - 1] : 0).toArray());
      }
    }
  }

  @Test
  void theSumsOfTilesCanThemselvesFillSeveralTiles() {
    Target target = Target.gpuForms();
    int n = 4096 * 4096 + 8191;
    try (var scan = target.open(Scan::ofInt);
        DeviceArray<int[]> data = target.device().allocate(int[].class, n)) {
      data.fill(1);
      target.assertProved(scan.exclusiveAsync(data, data));
      assertThat(Arrays.mismatch(data.download(), IntStream.range(0, n).toArray())).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.kiln.kernels.Target#forTwins")
  void longsKeepAllTheirBits(Target target) {
    long[] data = new Random(1).longs(9001).toArray();
    long[] sums = data.clone();
    Arrays.parallelPrefix(sums, Long::sum);
    try (var scan = target.open(Scan::ofLong)) {
      scan.inclusive(data, data);
    }
    assertThat(data).isEqualTo(sums);
  }

  @ParameterizedTest
  @MethodSource("dev.kiln.kernels.Target#forTwins")
  void floatsStayWithinTheStatedBound(Target target) {
    var random = new Random(2);
    float[] in = new float[50_021];
    IntStream.range(0, in.length).forEach(i -> in[i] = random.nextFloat());
    float[] out = new float[in.length];
    try (var scan = target.open(Scan::ofFloat)) {
      scan.inclusive(in, out);
    }
    double additions = (target.gpu() ? 80 : 4100) + in.length / 4096.0;
    double exact = 0;
    double worst = 0;
    for (int i = 0; i < in.length; i++) {
      exact += in[i];
      worst = Math.max(worst, Math.abs(out[i] - exact) / exact);
    }
    assertThat(worst).isLessThan(additions * 0x1p-24);
  }

  @ParameterizedTest
  @MethodSource("dev.kiln.kernels.Target#forTwins")
  void anInfinityReachesOnlyTheSumsAfterIt(Target target) {
    double[] data = new double[5000];
    Arrays.fill(data, 1);
    data[4500] = Double.POSITIVE_INFINITY;
    try (var scan = target.open(Scan::ofDouble)) {
      scan.exclusive(data, data);
    }
    assertThat(data)
        .isEqualTo(
            IntStream.range(0, 5000)
                .mapToDouble(i -> i <= 4500 ? i : Double.POSITIVE_INFINITY)
                .toArray());
  }

  @OnEveryTarget
  void compactionKeepsTheOrder(Target target) {
    try (var scan = target.open(Scan::ofInt)) {
      for (int n : SIZES) {
        int[] in = new Random(n).ints(n).toArray();
        boolean[] keep = new boolean[n];
        IntStream.range(0, n).forEach(i -> keep[i] = in[i] % 3 != 0);
        assertThat(scan.compact(in, keep))
            .isEqualTo(Arrays.stream(in).filter(v -> v % 3 != 0).toArray());
      }
      assertThat(scan.compact(new int[5000], new boolean[5000])).isEmpty();
    }
  }

  @OnEveryTarget
  void threadsShareOneInstance(Target target) {
    try (var scan = target.open(Scan::ofInt)) {
      Threads.together(
          t -> {
            int[] data = new int[9000 + t];
            Arrays.fill(data, t);
            scan.exclusive(data, data);
            assertThat(data).isEqualTo(IntStream.range(0, data.length).map(i -> i * t).toArray());
          });
    }
  }

  @Test
  void badArgumentsAreNamed() {
    Target target = Target.jtp();
    try (var scan = target.open(Scan::ofInt);
        DeviceArray<int[]> data = target.device().allocate(int[].class, 10)) {
      assertThatThrownBy(() -> scan.inclusive(new int[3], new int[4]))
          .hasMessage("out has 4 elements, and must have 3");
      assertThatThrownBy(() -> scan.inclusiveAsync(data.slice(0, 6), data.slice(4, 6)))
          .hasMessageStartingWith("out overlaps in");
      assertThatThrownBy(() -> scan.compact(new int[3], new boolean[2]))
          .hasMessage("keep has 2 elements, and must have 3");
    }
  }
}
