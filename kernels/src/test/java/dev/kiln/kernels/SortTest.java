package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.DeviceArray;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SortTest {
  private static final double[] ODD = {
    Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 1e-44, -1e-44
  };

  private static int[] stableOrder(int n, Comparator<Integer> order) {
    return IntStream.range(0, n).boxed().sorted(order).mapToInt(i -> i).toArray();
  }

  @OnEveryTarget
  void intsComeOutAsFromTheJdk(Target target) {
    try (var sort = target.open(Sort::ofInt)) {
      for (int n : new int[] {0, 1, 2, 251, 8192, 8193, 300_007}) {
        int[] keys = new Random(n).ints(n).map(k -> k % 5 == 0 ? Integer.MAX_VALUE : k).toArray();
        int[] sorted = Arrays.stream(keys).sorted().toArray();
        try (DeviceArray<int[]> onDevice = target.device().upload(keys)) {
          var done = sort.sortAsync(onDevice);
          assertThat(Arrays.mismatch(onDevice.download(), sorted)).isEqualTo(-1);
          if (n > 0) {
            target.assertProved(done);
          }
        }
      }
    }
  }

  @OnEveryTarget
  void equalKeysKeepTheirOrder(Target target) {
    long[] keys = new Random(1).longs(20_011).map(k -> k % 4 * 0x0123456789ABCDEFL).toArray();
    keys[77] = Long.MAX_VALUE;
    keys[78] = Long.MIN_VALUE;
    long[] before = keys.clone();
    int[] values = IntStream.range(0, keys.length).toArray();
    try (var sort = target.open(Sort::ofLong)) {
      sort.sort(keys, values);
    }
    assertThat(values).isEqualTo(stableOrder(keys.length, Comparator.comparing(i -> before[i])));
    assertThat(keys).isEqualTo(Arrays.stream(before).sorted().toArray());
  }

  @ParameterizedTest
  @MethodSource("dev.kiln.kernels.Target#forTwins")
  void floatsFollowTheTotalOrderAndKeepTheirBits(Target target) {
    var random = new Random(2);
    float[] keys = new float[5003];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = i % 3 == 0 ? (float) ODD[i / 3 % ODD.length] : (float) random.nextGaussian();
    }
    keys[1] = Float.intBitsToFloat(0xFFC00123);
    float[] before = keys.clone();
    int[] values = IntStream.range(0, keys.length).toArray();
    try (var sort = target.open(Sort::ofFloat)) {
      sort.sort(keys, values);
    }
    assertThat(values).isEqualTo(stableOrder(keys.length, Comparator.comparing(i -> before[i])));
    assertThat(IntStream.range(0, keys.length))
        .allMatch(
            i -> Float.floatToRawIntBits(keys[i]) == Float.floatToRawIntBits(before[values[i]]));
  }

  @ParameterizedTest
  @MethodSource("dev.kiln.kernels.Target#forTwins")
  void doublesComeOutAsFromTheJdk(Target target) {
    double[] keys = new Random(3).doubles(3001, -1e300, 1e300).toArray();
    System.arraycopy(ODD, 0, keys, 100, ODD.length);
    double[] sorted = keys.clone();
    Arrays.sort(sorted);
    try (var sort = target.open(Sort::ofDouble)) {
      sort.sort(keys);
    }
    assertThat(Arrays.mismatch(keys, sorted)).isEqualTo(-1);
  }

  @OnEveryTarget
  void threadsShareOneInstance(Target target) {
    try (var sort = target.open(Sort::ofInt)) {
      Threads.together(
          t -> {
            int[] keys = new Random(t).ints(5000 + 99 * t).toArray();
            int[] sorted = Arrays.stream(keys).sorted().toArray();
            sort.sort(keys);
            assertThat(keys).isEqualTo(sorted);
          });
    }
  }

  @Test
  void badArgumentsAreNamed() {
    try (var sort = Target.jtp().open(Sort::ofInt)) {
      int[] keys = {3, 1, 2};
      assertThatThrownBy(() -> sort.sort(keys, new int[2]))
          .hasMessage("values has 2 elements, and must have 3");
      assertThatThrownBy(() -> sort.sort(keys, keys)).hasMessage("values overlaps keys");
      assertThat(keys).containsExactly(3, 1, 2);
    }
  }
}
