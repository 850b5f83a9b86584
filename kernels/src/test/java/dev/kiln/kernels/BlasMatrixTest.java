package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.util.MathArrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BlasMatrixTest {
  private static final String REALS = "dev.kiln.kernels.Typed#reals";
  private static final int[][] SHAPES = {
    {0, 0}, {0, 5}, {5, 0}, {1, 1}, {3, 9}, {64, 64}, {131, 67}, {1031, 3}, {2, 40_009}, {20_011, 5}
  };

  /** A matrix with gaps around its rows, and one stored by columns. */
  private static List<MatrixLayout> layouts(int rows, int columns) {
    return List.of(
        MatrixLayout.of(rows, columns, 0, columns + 3),
        MatrixLayout.of(columns, rows, 0, rows + 1).transpose());
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void gemvOnAnyShapeAndLayout(Typed<A> type) {
    try (Blas<A> blas = type.blas()) {
      var shapes = new ArrayList<>(List.of(SHAPES));
      // Enough short rows that a GPU's teams take several each.
      shapes.add(new int[] {512 * type.device().computeUnits() + 3, 67});
      for (int[] shape : shapes) {
        for (MatrixLayout layout : layouts(shape[0], shape[1])) {
          VectorLayout xs = VectorLayout.of(layout.columns(), 0, 2).reversed();
          VectorLayout ys = VectorLayout.of(layout.rows(), 0, 3).reversed();
          double[] a = Typed.whole(layout.extent(), 1);
          double[] x = Typed.whole(xs.extent(), 2);
          double[] y = Typed.whole(ys.extent() + 1, 3);
          A result = type.array(y);
          blas.gemv(2, type.array(a), layout, type.array(x), xs, -3, result, ys);
          type.assertProved();
          for (int row = 0; row < layout.rows(); row++) {
            double sum = 0;
            for (int column = 0; column < layout.columns(); column++) {
              sum += a[layout.index(row, column)] * x[xs.index(column)];
            }
            y[ys.index(row)] = 2 * sum - 3 * y[ys.index(row)];
          }
          // AssertJ's comparison within a margin takes quadratic time.
          assertThat(MathArrays.distance1(type.doubles(result), y)).as("%s", layout).isZero();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void gemvKeepsItsBoundAndReadsNothingTimesZero(Typed<A> type) {
    int rows = 37;
    int columns = 5003;
    double[] a = type.fractions(rows * columns, 1);
    double[] x = type.fractions(columns, 2);
    RealMatrix matrix = MatrixUtils.createRealMatrix(rows, columns);
    for (int row = 0; row < rows; row++) {
      matrix.setRow(row, Arrays.copyOfRange(a, row * columns, (row + 1) * columns));
    }
    double[] nans = new double[rows];
    Arrays.fill(nans, Double.NaN);
    try (Blas<A> blas = type.blas()) {
      A y = type.array(nans);
      blas.gemv(type.array(a), type.array(x), y);
      assertThat(type.doubles(y))
          .containsExactly(matrix.operate(x), within(columns * type.roundoff()));

      A pair = type.array(1, 2);
      VectorLayout two = VectorLayout.of(2);
      blas.gemv(0, type.array(nans), MatrixLayout.of(2, 2), type.array(nans), two, 2, pair, two);
      blas.axpy(0, type.array(nans), two, pair, two);
      assertThat(type.doubles(pair)).containsExactly(2, 4);
    }
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void transposeBetweenAnyLayouts(Typed<A> type) {
    try (Blas<A> blas = type.blas()) {
      for (int[] shape : SHAPES) {
        for (MatrixLayout from : layouts(shape[0], shape[1])) {
          for (MatrixLayout to : layouts(shape[1], shape[0])) {
            double[] a = type.fractions(from.extent(), 1);
            double[] b = new double[to.extent() + 1];
            A result = type.array(b);
            blas.transpose(type.array(a), from, result, to);
            type.assertProved();
            for (int row = 0; row < from.rows(); row++) {
              for (int column = 0; column < from.columns(); column++) {
                b[to.index(column, row)] = a[from.index(row, column)];
              }
            }
            assertThat(type.doubles(result)).as("%s to %s", from, to).isEqualTo(b);
          }
        }
      }
      A dense = type.array(new double[6]);
      blas.transpose(2, 3, type.array(1, 2, 3, 4, 5, 6), dense);
      assertThat(type.doubles(dense)).containsExactly(1, 4, 2, 5, 3, 6);
    }
  }
}
