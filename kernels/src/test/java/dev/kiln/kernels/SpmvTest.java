package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.apache.commons.math3.linear.OpenMapRealMatrix;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SpmvTest {
  private static final int COLUMNS = 97;

  @ParameterizedTest
  @MethodSource("dev.kiln.kernels.Typed#reals")
  <A> void rowsOfAnyLengths(Typed<A> type) {
    var random = new Random(1);
    try (Blas<A> blas = type.blas()) {
      check(type, blas, 1, row -> 0);
      check(type, blas, 1, row -> 1);
      check(type, blas, 5000, row -> 0);
      check(type, blas, 3001, row -> random.nextInt(6));
      check(type, blas, 101, row -> random.nextInt(300));
      // A tile has 4096 places, or half as many, so these rows end just before, on and after its
      // edges.
      for (int length = 4094; length <= 4097; length++) {
        int each = length;
        check(type, blas, 4, row -> each);
      }
      check(type, blas, 700, row -> row == 3 ? 140_001 : row == 699 ? 5000 : row % 2);
      double[] zeros = {0, 0};
      A none = type.array(1, 1);
      blas.spmv(new int[3], new int[0], type.array(), type.array(), none);
      assertThat(type.doubles(none)).isEqualTo(zeros);
      blas.spmv(new int[1], new int[0], type.array(), type.array(1), type.array());
    }
  }

  private static <A> void check(Typed<A> type, Blas<A> blas, int rows, IntUnaryOperator length) {
    int[] starts = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      starts[row + 1] = starts[row] + length.applyAsInt(row);
    }
    int[] columns = new Random(2).ints(starts[rows], 0, COLUMNS).toArray();
    double[] values = Typed.whole(starts[rows], 3);
    double[] x = Typed.whole(COLUMNS, 4);
    var matrix = new OpenMapRealMatrix(rows, COLUMNS);
    for (int row = 0; row < rows; row++) {
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        matrix.addToEntry(row, columns[entry], values[entry]);
      }
    }
    double[] product = matrix.operate(x);
    double[] nans = new double[rows];
    Arrays.fill(nans, Double.NaN);
    A y = type.array(nans);
    blas.spmv(starts, columns, type.array(values), type.array(x), y);
    type.assertProved();
    assertThat(type.doubles(y)).containsExactly(product, within(0.0));
    blas.spmv(3, starts, columns, type.array(values), type.array(x), -2, y);
    assertThat(type.doubles(y)).containsExactly(product, within(0.0));
  }

  @OnEveryTarget
  void aMalformedMatrixIsNamedAndSpoilsNothing(Target target) {
    float[] values = {1, 2, 3};
    int[] columns = {0, 1, 1};
    float[] x = {10, 100};
    float[] y = {7, 7};
    try (Blas<float[]> blas = target.open(Blas::ofFloat)) {
      for (int[] starts : new int[][] {{1, 2, 3}, {0, 4, 3}, {0, -1, 3}, {0, 1, 2}, {0, 3}}) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> blas.spmv(starts, columns, values, x, y))
            .withMessageContaining("rowStarts");
      }
      int[] starts = {0, 2, 3};
      for (int bad : new int[] {2, -1}) {
        assertThatThrownBy(() -> blas.spmv(starts, new int[] {0, bad, 1}, values, x, y))
            .isInstanceOf(ArrayIndexOutOfBoundsException.class);
      }
      assertThatThrownBy(() -> blas.spmv(starts, new int[3], values, new float[0], y))
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
      assertThat(y).containsExactly(7, 7);
      blas.spmv(starts, columns, values, x, y);
      assertThat(y).containsExactly(210, 300);
    }
  }
}
