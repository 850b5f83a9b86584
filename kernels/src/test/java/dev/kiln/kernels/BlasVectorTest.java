package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.DeviceArray;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.util.MathArrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BlasVectorTest {
  private static final String REALS = "dev.kiln.kernels.Typed#reals";

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void wholeArraysOfAnySize(Typed<A> type) {
    try (Blas<A> blas = type.blas()) {
      for (int n : new int[] {0, 1, 7, 1009, 40_009}) {
        double[] x = Typed.whole(n, 1);
        double[] y = Typed.whole(n, 2);
        A result = type.array(y);
        blas.axpy(2, type.array(x), result);
        blas.scal(-0.5, result);
        assertThat(type.doubles(result))
            .isEqualTo(MathArrays.scale(-0.5, MathArrays.ebeAdd(y, MathArrays.scale(2, x))));
        assertThat(blas.dot(type.array(x), type.array(y))).isEqualTo(dot(x, y));
        double norm = MathArrays.safeNorm(x);
        assertThat(blas.nrm2(type.array(x))).isCloseTo(norm, within(2 * type.roundoff() * norm));
      }
    }
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void stridesOfEitherSignLeaveTheGapsAlone(Typed<A> type) {
    int n = 301;
    List<VectorLayout> layouts =
        List.of(VectorLayout.of(n, 5, 3), VectorLayout.of(n, 900, -2), VectorLayout.of(n, 400, -1));
    double[] x = Typed.whole(1000, 1);
    double[] y = Typed.whole(1000, 2);
    try (Blas<A> blas = type.blas()) {
      for (VectorLayout xs : layouts) {
        for (VectorLayout ys : layouts) {
          A u = type.array(x);
          A v = type.array(y);
          assertThat(blas.dot(u, xs, v, ys)).isEqualTo(dot(gather(x, xs), gather(y, ys)));
          type.assertProved();
          double norm = MathArrays.safeNorm(gather(x, xs));
          assertThat(blas.nrm2(u, xs)).isCloseTo(norm, within(2 * type.roundoff() * norm));
          blas.axpy(3, u, xs, v, ys);
          type.assertProved();
          blas.scal(2, u, xs);
          type.assertProved();
          blas.rot(0.5, 0.25, u, xs, v, ys);
          type.assertProved();
          double[] newX = x.clone();
          double[] newY = y.clone();
          for (int i = 0; i < n; i++) {
            double p = 2 * x[xs.index(i)];
            double q = y[ys.index(i)] + 3 * x[xs.index(i)];
            newX[xs.index(i)] = 0.5 * p + 0.25 * q;
            newY[ys.index(i)] = 0.5 * q - 0.25 * p;
          }
          assertThat(type.doubles(u)).isEqualTo(newX);
          assertThat(type.doubles(v)).isEqualTo(newY);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void theNormNeitherOverflowsNorUnderflows(Typed<A> type) {
    boolean single = type.element().bytes() == 4;
    int least = single ? -149 : -1074;
    int most = single ? 125 : 1021;
    try (Blas<A> blas = type.blas()) {
      // 3 and 4 fall on two sides of each limit at some exponent.
      for (int exponent = least; exponent <= most; exponent += single ? 1 : 5) {
        double unit = Math.scalb(1.0, exponent);
        assertThat(blas.nrm2(type.array(3 * unit, 0, -4 * unit))).isEqualTo(5 * unit);
      }
      // Here the plain sum overflows or underflows, though many of its terms do not.
      for (int exponent : single ? new int[] {62, -66} : new int[] {510, -514}) {
        double[] x = new double[400];
        Arrays.setAll(x, i -> Math.scalb(i % 7 + 1.0, exponent - i % 40));
        double norm =
            Math.scalb(
                MathArrays.safeNorm(MathArrays.scale(Math.scalb(1.0, -exponent), x)), exponent);
        assertThat(blas.nrm2(type.array(x))).isCloseTo(norm, within(8 * type.roundoff() * norm));
      }
      double large = Math.scalb(1.0, most);
      assertThat(blas.nrm2(type.array(Math.scalb(1.0, least), 1, large))).isEqualTo(large);
      assertThat(blas.nrm2(type.array(1, Double.NEGATIVE_INFINITY))).isInfinite().isPositive();
      assertThat(blas.nrm2(type.array(large, Double.NaN))).isNaN();
      assertThat(blas.nrm2(type.array(0, Double.NaN))).isNaN();
    }
  }

  @ParameterizedTest
  @MethodSource(REALS)
  <A> void aResultStaysOnTheDeviceWithinItsBound(Typed<A> type) {
    int n = 100_003;
    double[] x = type.fractions(n, 1);
    double[] y = type.fractions(n, 2);
    try (Blas<A> blas = type.blas();
        DeviceArray<A> dx = type.device().upload(type.array(x));
        DeviceArray<A> dy = type.device().upload(type.array(y));
        DeviceArray<A> result = type.device().upload(type.array(9, 9))) {
      type.target().assertProved(blas.dotAsync(dx, dy, result));
      double[] written = type.doubles(result.download());
      double scale = MathArrays.safeNorm(x) * MathArrays.safeNorm(y);
      assertThat(written[0]).isCloseTo(dot(x, y), within(Math.sqrt(n) * type.roundoff() * scale));
      assertThat(written[1]).isEqualTo(9);
    }
  }

  private static double dot(double[] x, double[] y) {
    return x.length == 0 ? 0 : MathArrays.linearCombination(x, y);
  }

  private static double[] gather(double[] array, VectorLayout layout) {
    double[] values = new double[layout.size()];
    Arrays.setAll(values, i -> array[layout.index(i)]);
    return values;
  }
}
