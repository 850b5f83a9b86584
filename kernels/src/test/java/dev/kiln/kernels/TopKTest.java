package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.kernels.base.Element;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TopKTest {
  /**
   * Rows, columns and k: no work, tiles of many rows, merged runs, and one or two levels of blocks.
   */
  private static final int[][] SHAPES = {
    {0, 5, 2},
    {3, 0, 0},
    {3, 5, 0},
    {1, 1, 1},
    {17_001, 3, 2},
    {67, 100, 10},
    {5, 33, 33},
    {3, 2048, 1},
    {2, 2049, 2049},
    {3, 7001, 600},
    {1, 9001, 4500},
    {3, 5003, 10},
    {1, 40_009, 2100},
    {1, 300_007, 10}
  };

  /** Keys of 64 bits are compared by other code than those of 32, so JTP tries that GPU form. */
  static List<Typed<?>> types() {
    var types = new ArrayList<>(Typed.numbers());
    types.add(new Typed<>(new Target(Target.jtp().device(), true), Element.LONG));
    return types;
  }

  @ParameterizedTest
  @MethodSource("types")
  <A> void agreesWithAStableSort(Typed<A> type) {
    double[] special = {
      Double.NaN,
      Double.longBitsToDouble(-1),
      0.0,
      -0.0,
      Double.POSITIVE_INFINITY,
      Double.NEGATIVE_INFINITY
    };
    try (TopK<A> topK = type.open(TopK::ofFloat, TopK::ofDouble, TopK::ofInt, TopK::ofLong)) {
      for (int[] shape : SHAPES) {
        int n = shape[0] * shape[1];
        var random = new Random(n);
        check(type, topK, shape, true, random.doubles(n, -1e6, 1e6).toArray());
        if (n < 100_000) {
          check(type, topK, shape, false, random.ints(n, -9, 9).asDoubleStream().toArray());
          check(
              type,
              topK,
              shape,
              n % 2 == 0,
              random.ints(n, 0, 6).mapToDouble(i -> special[i]).toArray());
        }
      }
      // Enough rows for an item each, with blocks.
      int many = 128 * type.device().computeUnits();
      check(type, topK, new int[] {many, 259, 2}, true, Typed.whole(many * 259, 1));
      // The worst value of all must still beat the padding.
      double[] lowest = IntStream.range(0, 4099).mapToDouble(i -> special[5]).toArray();
      check(type, topK, new int[] {1, 4099, 200}, true, lowest);
    }
  }

  private static <A> void check(
      Typed<A> type, TopK<A> topK, int[] shape, boolean largest, double[] input) {
    int rows = shape[0];
    int columns = shape[1];
    int k = shape[2];
    A x = type.array(input);
    double[] held = type.doubles(x);
    A values = type.element().newArray(rows * k);
    int[] indexes = new int[rows * k];
    if (largest) {
      topK.largest(rows, columns, k, x, values, indexes);
    } else {
      topK.smallest(rows, columns, k, x, values, indexes);
    }
    int[] expected =
        IntStream.range(0, rows)
            .flatMap(
                row -> {
                  Comparator<Integer> order =
                      Comparator.comparingDouble(i -> held[row * columns + i]);
                  return IntStream.range(0, columns)
                      .boxed()
                      .sorted(largest ? order.reversed() : order)
                      .limit(k)
                      .mapToInt(i -> i);
                })
            .toArray();
    assertThat(indexes).as("%s of %s x %s", k, rows, columns).isEqualTo(expected);
    assertThat(type.doubles(values))
        .isEqualTo(
            IntStream.range(0, rows * k)
                .mapToDouble(i -> held[i / k * columns + expected[i]])
                .toArray());
  }
}
