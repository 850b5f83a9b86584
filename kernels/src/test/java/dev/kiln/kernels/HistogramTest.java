package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.kernels.base.Element;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HistogramTest {
  static List<Typed<?>> types() {
    return Typed.of(Element.FLOAT, Element.DOUBLE, Element.INT);
  }

  @ParameterizedTest
  @MethodSource("types")
  <A> void countsWholeNumbersExactly(Typed<A> type) {
    try (Histogram<A> histogram =
        type.open(Histogram::ofFloat, Histogram::ofDouble, Histogram::ofInt)) {
      for (int n : new int[] {0, 1, 2049, 50_021}) {
        for (int bins : new int[] {1, 7, 49, 1000, 300_000}) {
          int[] values = new Random(n).ints(n, -20, 45).toArray();
          int[] counts = new int[bins];
          Arrays.fill(counts, 9);
          histogram.count(
              type.array(Arrays.stream(values).asDoubleStream().toArray()), -9, 40, counts);
          type.assertProved();
          assertThat(counts).as("%s in %s", n, bins).isEqualTo(expected(values, -9, 40, bins));
        }
      }
    }
  }

  @OnEveryTarget
  void theWidestRangeAndValuesOutsideIt(Target target) {
    float most = Float.MAX_VALUE;
    float[] x = {
      -most, -most / 4, 0, Math.nextDown(most), most, Float.NaN, Float.NEGATIVE_INFINITY
    };
    int[] counts = new int[4];
    try (Histogram<float[]> histogram = target.open(Histogram::ofFloat)) {
      histogram.count(x, -most, most, counts);
      assertThat(counts).containsExactly(1, 1, 1, 1);
      float least = Float.MIN_VALUE;
      histogram.count(new float[] {0, least, least, 3 * least, 4 * least}, 0, 4 * least, counts);
      assertThat(counts).containsExactly(1, 2, 0, 1);
      for (double high : new double[] {1, 0, 1 + 1e-12, 1e300, Double.NaN}) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> histogram.count(x, 1, high, counts))
            .withMessageContaining("must be finite and rise");
      }
    }
  }

  @Test
  void intsNextToAnEdgeFallOnTheirSide() {
    var random = new Random(1);
    try (Histogram<int[]> histogram = Target.gpuForms().open(Histogram::ofInt)) {
      for (int round = 0; round < 40; round++) {
        long low = round == 0 ? Integer.MIN_VALUE : random.nextLong(Integer.MIN_VALUE, 0);
        long high = round == 0 ? 1L << 31 : random.nextLong(low + 1, 1L << 31);
        int bins = random.nextInt(1, 500);
        int[] values = new int[3 * (bins + 1)];
        Arrays.setAll(values, i -> (int) (low + (high - low) * (i / 3) / bins + i % 3 - 1));
        int[] counts = new int[bins];
        histogram.count(values, (double) low, (double) high, counts);
        assertThat(counts).isEqualTo(expected(values, low, high, bins));
      }
      assertThatIllegalArgumentException()
          .isThrownBy(() -> histogram.count(new int[1], 0, 2.5, new int[1]))
          .withMessageContaining("whole numbers");
    }
  }

  private static int[] expected(int[] values, long low, long high, int bins) {
    int[] counts = new int[bins];
    for (int value : values) {
      if (value >= low && value < high) {
        counts[(int) ((value - low) * bins / (high - low))]++;
      }
    }
    return counts;
  }
}
