package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.kernels.Gemm.Batch;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.blas.Matrix;
import dev.kiln.kernels.gemm.Stack;
import dev.kiln.kernels.gemm.TileGemm;
import dev.kiln.math.Half;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Compares with sums in double. Large sizes run only on tensor cores, where they take other tiles.
 */
class TensorGemmTest {
  private final Random random = new Random(1);

  /** A matrix with a margin round it, which breaks the alignment of its rows if it is odd. */
  private static MatrixLayout layout(int rows, int columns, boolean transposed, int margin) {
    return transposed
        ? layout(columns, rows, false, margin).transpose()
        : MatrixLayout.of(rows, columns, margin, columns + margin);
  }

  private static List<int[]> sizes(Device device) {
    var sizes =
        new ArrayList<>(
            List.of(
                new int[] {70, 67, 131, 3}, new int[] {1, 5, 0, 0}, new int[] {64, 128, 128, 0}));
    if (device.hasTensorCores()) {
      sizes.addAll(
          List.of(
              new int[] {2304, 1280, 448, 0},
              new int[] {2311, 1304, 200, 8},
              new int[] {2201, 1301, 77, 1}));
    }
    return sizes;
  }

  @ParameterizedTest
  @CsvSource({
    "jtp, false, false, false, false", "jtp, true, true, true, false",
        "jtp, false, true, false, true",
    "opencl, false, false, false, false", "opencl, true, true, true, false",
        "opencl, false, true, false, true",
    "jtp, true, false, true, false"
  })
  void multipliesShorts(String selector, boolean bfloat16, boolean ta, boolean tb, boolean tc) {
    Device device = Device.select(selector);
    try (Gemm<short[], short[]> gemm = bfloat16 ? Gemm.ofBFloat16(device) : Gemm.ofHalf(device)) {
      for (int[] size : sizes(device)) {
        MatrixLayout al = layout(size[0], size[2], ta, size[3]);
        MatrixLayout bl = layout(size[2], size[1], tb, size[3]);
        MatrixLayout cl = layout(size[0], size[1], tc, size[3]);
        var batch = new Batch(2, al.extent() + size[3], 0, cl.extent() + size[3]);
        short[] a = Shorts.random(random, al.extent() + batch.aStep(), bfloat16);
        short[] b = Shorts.random(random, bl.extent(), bfloat16);
        short[] c = Shorts.random(random, cl.extent() + batch.cStep(), bfloat16);
        double[] x = Shorts.values(a, bfloat16);
        double[] y = Shorts.values(b, bfloat16);
        double[] expected = Shorts.values(c, bfloat16);
        double beta = ta ? -2 : 0;
        reference(batch, 0.5, i -> x[i], al, i -> y[i], bl, beta, expected, cl);
        gemm.multiply(batch, 0.5, a, al, b, bl, beta, c, cl);
        // Each term is below 1, so this is the bound of the sums, besides the last rounding.
        Shorts.assertClose(c, bfloat16, expected, size[2] * (size[2] + 4) * 0x1p-22);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"jtp, false, false", "jtp, true, true", "opencl, false, false", "opencl, true, true"})
  void multipliesBytesExactly(String selector, boolean ta, boolean tb) {
    Device device = Device.select(selector);
    try (Gemm<byte[], int[]> gemm = Gemm.ofByte(device)) {
      for (int[] size : sizes(device)) {
        MatrixLayout al = layout(size[0], size[2], ta, size[3]);
        MatrixLayout bl = layout(size[2], size[1], tb, size[3]);
        MatrixLayout cl = layout(size[0], size[1], false, size[3]);
        var batch = new Batch(2, 0, bl.extent(), cl.extent());
        byte[] a = new byte[al.extent()];
        byte[] b = new byte[2 * bl.extent()];
        random.nextBytes(a);
        random.nextBytes(b);
        int[] c = random.ints(2L * cl.extent(), -99, 99).toArray();
        double[] expected = Arrays.stream(c).asDoubleStream().toArray();
        reference(batch, 3, i -> a[i], al, i -> b[i], bl, 7, expected, cl);
        gemm.multiply(batch, 3, a, al, b, bl, 7, c, cl);
        assertThat(
                Arrays.mismatch(
                    Arrays.stream(c).asDoubleStream().map(v -> v + 0.0).toArray(),
                    Arrays.stream(expected).map(v -> v + 0.0).toArray()))
            .isEqualTo(-1);
      }
    }
  }

  /** Blas takes this way only on tensor cores. */
  @ParameterizedTest
  @CsvSource({"jtp, true, true", "opencl, false, false", "opencl, true, true"})
  void multipliesDoublesInOrder(String selector, boolean ta, boolean tb) {
    Device device = Device.select(selector);
    for (int[] size : sizes(device)) {
      MatrixLayout al = layout(size[0], size[2], ta, size[3]);
      MatrixLayout bl = layout(size[2], size[1], tb, size[3]);
      MatrixLayout cl = layout(size[0], size[1], false, size[3]);
      double[] a = random.doubles(al.extent()).toArray();
      double[] b = random.doubles(bl.extent()).toArray();
      double[] expected = new double[cl.extent()];
      reference(Batch.ONE, 1, i -> a[i], al, i -> b[i], bl, 0, expected, cl);
      try (Context context = Context.of(device);
          DeviceArray<double[]> da = device.upload(a);
          DeviceArray<double[]> db = device.upload(b);
          DeviceArray<double[]> dc = device.allocate(double[].class, expected.length)) {
        TileGemm.doubles(
            new TileGemm<>(
                context,
                1,
                1,
                stack(context, da, al),
                stack(context, db, bl),
                0,
                stack(context, dc, cl)));
        assertThat(Arrays.mismatch(dc.download(), expected)).isEqualTo(-1);
      }
    }
  }

  private static Stack<double[]> stack(
      Context context, DeviceArray<double[]> array, MatrixLayout layout) {
    Matrix<double[]> matrix = Matrix.of(context, array, layout, "matrix");
    return new Stack<>(matrix.array(), matrix.layout(), 0);
  }

  @Test
  void aProductWithoutTermsIgnoresAlpha() {
    short[] c = {Half.fromFloat(3)};
    short[] none = {};
    MatrixLayout row = MatrixLayout.of(1, 0);
    try (Gemm<short[], short[]> gemm = Gemm.ofHalf(Device.jtp())) {
      gemm.multiply(
          Batch.ONE, Double.NaN, none, row, none, row.transpose(), 2, c, MatrixLayout.of(1, 1));
    }
    assertThat(c).containsExactly(Half.fromFloat(6));
  }

  @Test
  void refusesWhatDoesNotFit() {
    MatrixLayout two = MatrixLayout.of(2, 2);
    short[] eight = new short[8];
    try (Gemm<short[], short[]> halves = Gemm.ofHalf(Device.jtp());
        Gemm<byte[], int[]> bytes = Gemm.ofByte(Device.jtp())) {
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  halves.multiply(
                      new Batch(2, 0, 0, 3), 1, eight, two, eight, two, 0, new short[8], two))
          .withMessageContaining("results overlap");
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  halves.multiply(
                      new Batch(2, 5, 0, 4), 1, eight, two, eight, two, 0, new short[8], two))
          .withMessageContaining("a has 8 elements, and must have 9");
      assertThatIllegalArgumentException()
          .isThrownBy(
              () -> halves.multiply(Batch.ONE, 1, eight, two, new short[4], two, 0, eight, two))
          .withMessage("c overlaps a");
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  bytes.multiply(
                      Batch.ONE, 0.5, new byte[4], two, new byte[4], two, 0, new int[4], two))
          .withMessageContaining("must be ints");
    }
  }

  private static void reference(
      Batch batch,
      double alpha,
      IntToDoubleFunction a,
      MatrixLayout al,
      IntToDoubleFunction b,
      MatrixLayout bl,
      double beta,
      double[] c,
      MatrixLayout cl) {
    for (int n = 0; n < batch.count(); n++) {
      int product = n;
      double[][] right = new double[bl.rows()][bl.columns()];
      for (int k = 0; k < right.length; k++) {
        int row = k;
        Arrays.setAll(
            right[k], column -> b.applyAsDouble(product * batch.bStep() + bl.index(row, column)));
      }
      IntStream.range(0, cl.rows())
          .parallel()
          .forEach(
              row -> {
                double[] sums = new double[cl.columns()];
                for (int k = 0; k < right.length; k++) {
                  add(a.applyAsDouble(product * batch.aStep() + al.index(row, k)), right[k], sums);
                }
                for (int column = 0; column < sums.length; column++) {
                  int at = product * batch.cStep() + cl.index(row, column);
                  c[at] = alpha * sums[column] + beta * c[at];
                }
              });
    }
  }

  private static void add(double factor, double[] row, double[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] = Math.fma(factor, row[i], sums[i]);
    }
  }
}
