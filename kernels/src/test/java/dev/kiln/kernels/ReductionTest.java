package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Device;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReductionTest {
  /** The compiler picks the form of a reduction, so the library has only one. */
  static List<Typed<?>> numbers() {
    return Typed.numbers().stream()
        .filter(type -> type.target().gpu() || type.device().type() == Device.Type.JTP)
        .toList();
  }

  private static <A> Reduction<A> open(Typed<A> type) {
    return type.open(Reduction::ofFloat, Reduction::ofDouble, Reduction::ofInt, Reduction::ofLong);
  }

  @ParameterizedTest
  @MethodSource("numbers")
  <A> void anySizeAndTheFirstOfEqualElements(Typed<A> type) {
    try (Reduction<A> reduction = open(type)) {
      for (int n : new int[] {1, 2, 257, 70_001}) {
        double[] values = new Random(n).ints(n, -200, 200).asDoubleStream().toArray();
        List<Double> list = Arrays.stream(values).boxed().toList();
        double least = Arrays.stream(values).min().orElseThrow();
        double most = Arrays.stream(values).max().orElseThrow();
        A x = type.array(values);
        assertThat(reduction.sum(x).doubleValue()).isEqualTo(Arrays.stream(values).sum());
        type.assertProved();
        assertThat(reduction.min(x).doubleValue()).isEqualTo(least);
        assertThat(reduction.max(x).doubleValue()).isEqualTo(most);
        assertThat(reduction.argMin(x)).isEqualTo(list.indexOf(least));
        assertThat(reduction.argMax(x)).isEqualTo(list.indexOf(most));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("numbers")
  <A> void emptyArraysAndTheEndsOfTheType(Typed<A> type) {
    double[] ends = type.doubles(type.array(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY));
    try (Reduction<A> reduction = open(type)) {
      assertThat(reduction.sum(type.array()).doubleValue()).isZero();
      assertThat(reduction.max(type.array()).doubleValue()).isEqualTo(ends[0]);
      assertThat(reduction.min(type.array()).doubleValue()).isEqualTo(ends[1]);
      assertThat(reduction.argMin(type.array())).isEqualTo(-1);
      assertThat(reduction.argMax(type.array())).isEqualTo(-1);
      assertThat(reduction.argMax(type.array(ends[0], ends[0]))).isZero();
      assertThat(reduction.argMin(type.array(ends[1], ends[1]))).isZero();
      if (type.isReal()) {
        A nans = type.array(ends[0], ends[1], Double.longBitsToDouble(-1), Double.NaN);
        assertThat(reduction.min(nans).doubleValue()).isNaN();
        assertThat(reduction.max(nans).doubleValue()).isNaN();
        assertThat(reduction.argMin(nans)).isEqualTo(2);
        assertThat(reduction.argMax(nans)).isEqualTo(2);
        assertThat(reduction.argMin(type.array(0.0, -0.0))).isEqualTo(1);
        assertThat(reduction.argMax(type.array(-0.0, 0.0))).isEqualTo(1);
      }
    }
  }

  @Test
  void integersAreExactAndWrap() {
    try (Reduction<long[]> longs = Target.jtp().open(Reduction::ofLong);
        Reduction<int[]> ints = Target.jtp().open(Reduction::ofInt)) {
      assertThat(longs.sum(new long[] {1L << 62, 1})).isEqualTo((1L << 62) + 1);
      assertThat(longs.argMax(new long[] {1L << 62, (1L << 62) + 1})).isEqualTo(1);
      assertThat(ints.sum(new int[] {Integer.MAX_VALUE, 1})).isEqualTo(Integer.MIN_VALUE);
    }
  }

  @OnEveryTarget
  void aLongSumBeatsALoop(Target target) {
    float[] tenths = new float[1 << 22];
    Arrays.fill(tenths, 0.1f);
    double exact = (double) tenths[0] * tenths.length;
    try (Reduction<float[]> reduction = target.open(Reduction::ofFloat)) {
      // A loop is 4% off.
      assertThat(reduction.sum(tenths).doubleValue()).isCloseTo(exact, within(1e-3 * exact));
    }
  }
}
