package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GemmTest {
  private static final String REALS = "dev.kiln.kernels.Typed#reals";

  private static RealMatrix matrix(double[] elements, MatrixLayout layout) {
    RealMatrix matrix = MatrixUtils.createRealMatrix(layout.rows(), layout.columns());
    for (int row = 0; row < layout.rows(); row++) {
      for (int column = 0; column < layout.columns(); column++) {
        matrix.setEntry(row, column, elements[layout.index(row, column)]);
      }
    }
    return matrix;
  }

  /** Whole numbers make the result exact. The gaps of the factors hold NaN. */
  private static <A> void check(Typed<A> type, MatrixLayout al, MatrixLayout bl, MatrixLayout cl) {
    double[] a = withGaps(al, 1);
    double[] b = withGaps(bl, 2);
    double[] c = Typed.whole(cl.extent() + 1, 3);
    A result = type.array(c);
    try (Blas<A> blas = type.blas()) {
      blas.gemm(2, type.array(a), al, type.array(b), bl, -3, result, cl);
    }
    type.assertProved();
    RealMatrix product = matrix(a, al).multiply(matrix(b, bl));
    for (int row = 0; row < cl.rows(); row++) {
      for (int column = 0; column < cl.columns(); column++) {
        int at = cl.index(row, column);
        c[at] = 2 * product.getEntry(row, column) - 3 * c[at];
      }
    }
    assertThat(type.doubles(result)).as("%s x %s", al, bl).containsExactly(c, within(0.0));
  }

  private static double[] withGaps(MatrixLayout layout, int seed) {
    double[] values = Typed.whole(layout.extent(), seed);
    double[] elements = new double[values.length];
    Arrays.fill(elements, Double.NaN);
    for (int row = 0; row < layout.rows(); row++) {
      for (int column = 0; column < layout.columns(); column++) {
        elements[layout.index(row, column)] = values[layout.index(row, column)];
      }
    }
    return elements;
  }

  private static MatrixLayout layout(int rows, int columns, boolean transposed, int gap) {
    return transposed
        ? layout(columns, rows, false, gap).transpose()
        : MatrixLayout.of(rows, columns, gap, columns + gap);
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void transposesAndLeadingDimensions(Typed<A> type) {
    for (boolean first : new boolean[] {false, true}) {
      check(type, layout(67, 41, first, 2), layout(41, 131, first, 3), layout(67, 131, false, 1));
      check(type, layout(68, 44, first, 4), layout(44, 132, !first, 8), layout(68, 132, first, 4));
    }
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void aFewLinesPastWholeTiles(Typed<A> type) {
    check(type, layout(257, 301, false, 2), layout(301, 259, true, 3), layout(257, 259, false, 1));
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void thinAndDeepProducts(Typed<A> type) {
    int[][] shapes = {{1, 1, 1}, {1, 37, 5}, {37, 1, 5}, {2, 3, 1}, {1031, 7, 19}, {5, 3, 30_011}};
    for (int[] s : shapes) {
      check(
          type,
          MatrixLayout.of(s[0], s[2]),
          MatrixLayout.of(s[2], s[1]),
          MatrixLayout.of(s[0], s[1]));
    }
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void keepsItsBoundAndReadsNothingTimesZero(Typed<A> type) {
    MatrixLayout al = MatrixLayout.of(67, 301);
    MatrixLayout bl = MatrixLayout.of(301, 131);
    MatrixLayout cl = MatrixLayout.of(67, 131);
    double[] a = type.fractions(al.extent(), 1);
    double[] b = type.fractions(bl.extent(), 2);
    double[] nans = new double[cl.extent()];
    Arrays.fill(nans, Double.NaN);
    try (Blas<A> blas = type.blas()) {
      A c = type.array(nans);
      blas.gemm(1, type.array(a), al, type.array(b), bl, 0, c, cl);
      RealMatrix error =
          matrix(type.doubles(c), cl).subtract(matrix(a, al).multiply(matrix(b, bl)));
      assertThat(Arrays.stream(error.getData()).flatMapToDouble(Arrays::stream))
          .allMatch(e -> Math.abs(e) < 301 * type.roundoff());

      MatrixLayout two = MatrixLayout.of(2, 2);
      A small = type.array(1, 2, 3, 4);
      blas.gemm(0, type.array(nans), two, type.array(nans), two, 2, small, two);
      assertThat(type.doubles(small)).containsExactly(2, 4, 6, 8);
      blas.gemm(2, 2, 0, type.array(), type.array(), small);
      assertThat(type.doubles(small)).containsOnly(0);
      blas.gemm(0, 2, 2, type.array(), small, type.array());
    }
  }
}
