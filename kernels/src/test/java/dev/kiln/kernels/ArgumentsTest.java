package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import java.util.BitSet;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The checks are the same on every device. */
class ArgumentsTest {
  private final Device device = Device.jtp();
  private final Blas<float[]> blas = Blas.ofFloat(device);

  private static void refused(ThrowingCallable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }

  @Test
  void layoutsFindTheirElements() {
    MatrixLayout block = MatrixLayout.of(4, 5, 2, 7).transpose().block(1, 2, 3, 2);
    assertThat(block.index(2, 1)).isEqualTo(2 + 3 * 7 + 3);
    assertThat(block.extent()).isEqualTo(27);
    assertThat(block.row(2)).isEqualTo(VectorLayout.of(2, 19, 7));
    assertThat(block.column(1)).isEqualTo(VectorLayout.of(3, 24, 1));
    assertThat(block.column(1).reversed()).isEqualTo(VectorLayout.of(3, 26, -1));
  }

  @Test
  void layoutsAndShapesAreValues() {
    MatrixLayout square = MatrixLayout.of(2, 2);
    assertThat(square.transpose().transpose())
        .isEqualTo(square)
        .hasSameHashCodeAs(square)
        .isNotEqualTo(square.transpose());
    assertThat(MatrixLayout.of(2, 3, 1, 4).transpose())
        .hasToString("MatrixLayout.of(2, 3, 1, 4).transpose()");
    assertThat(square.column(1))
        .hasToString("VectorLayout.of(2, 1, 2)")
        .hasSameHashCodeAs(VectorLayout.of(2, 1, 2))
        .isNotEqualTo(square.column(0));
    assertThat(FftShape.of(4, 5).withBatch(3)).hasToString("FftShape.of(4, 5).withBatch(3)");
    assertThat(FftShape.of(4).withBatch(1))
        .isEqualTo(FftShape.of(4))
        .hasSameHashCodeAs(FftShape.of(4))
        .isNotEqualTo(FftShape.of(4).withBatch(2));
  }

  @Test
  void impossibleLayoutsAreRefused() {
    refused(() -> VectorLayout.of(-1), "size is -1");
    refused(() -> VectorLayout.of(3, 1, -1), "would be at index -1");
    refused(() -> VectorLayout.of(5, 0, 1 << 30), "would be at index 4294967296");
    refused(() -> MatrixLayout.of(2, 3, 0, 2), "leading dimension is 2");
    refused(() -> MatrixLayout.of(65_536, 65_536), "4294967296 elements");
  }

  @Test
  void sizesThatDoNotFitAreNamed() {
    float[] two = new float[2];
    float[] three = new float[3];
    float[] six = new float[6];
    refused(() -> blas.axpy(1, two, three), "y has 3 elements, but x has 2");
    refused(
        () -> blas.scal(1, three, VectorLayout.of(2, 1, 2)), "x has 3 elements, and must have 4");
    refused(() -> blas.scal(1, three, VectorLayout.of(2, 1, 0)), "stride must not be 0");
    refused(() -> blas.gemv(six, two, new float[2]), "a has 6 elements, and must have 4");
    MatrixLayout wide = MatrixLayout.of(2, 3);
    refused(
        () -> blas.gemm(1, six, wide, six, wide, 0, two, wide), "b is 2 x 3, and must be 3 x 3");
    refused(() -> blas.transpose(six, wide, new float[6], wide), "b is 2 x 3, and must be 3 x 2");
    refused(() -> blas.spmv(new int[3], new int[1], two, three, new float[2]), "columns has 1");
    refused(() -> TopK.ofFloat(device).largest(1, 2, 3, two, three, new int[3]), "k is 3");
    refused(() -> TopK.ofFloat(device).largest(2, 3, 1, six, two, new int[3]), "indexes has 3");
    refused(() -> Histogram.ofFloat(device).count(two, 0, 1, new int[0]), "counts has 0");
    refused(() -> blas.nrm2Async(device.upload(two), device.upload(new float[0])), "result has 0");
    assertThatNullPointerException().isThrownBy(() -> blas.dot(two, null)).withMessage("y is null");
  }

  @Test
  void anotherDeviceIsRefused() {
    Device other = Device.select("opencl");
    try (DeviceArray<float[]> x = other.upload(new float[1])) {
      refused(() -> blas.scalAsync(2, x), "x is on " + other.name());
      refused(() -> blas.on(other.queue()), "The queue is on " + other.name());
    }
  }

  @Test
  void vectorsMayShareAnArrayButNoElement() {
    float[] matrix = {1, 2, 3, 4};
    MatrixLayout layout = MatrixLayout.of(2, 2);
    blas.rot(0, 1, matrix, layout.column(0), matrix, layout.column(1));
    assertThat(matrix).containsExactly(2, -1, 4, -3);
    blas.axpy(1, matrix, matrix);
    assertThat(matrix).containsExactly(4, -2, 8, -6);
    blas.axpy(1, matrix, VectorLayout.of(2, 0, 0), matrix, layout.row(1));
    assertThat(matrix).containsExactly(4, -2, 12, -2);
    refused(() -> blas.axpy(1, matrix, layout.row(0), matrix, layout.column(1)), "y overlaps x");
    refused(
        () -> blas.axpy(1, matrix, layout.row(0), matrix, layout.row(0).reversed()), "overlaps");
    refused(() -> blas.transpose(2, 2, matrix, matrix), "b overlaps a");
    assertThat(matrix).containsExactly(4, -2, 12, -2);
  }

  @Test
  void productsUpdateBlocksOfTheirOwnMatrix() {
    float[] m = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    MatrixLayout all = MatrixLayout.of(3, 3);
    blas.gemm(-1, m, all.block(1, 0, 2, 1), m, all.block(0, 1, 1, 2), 1, m, all.block(1, 1, 2, 2));
    assertThat(m).containsExactly(1, 2, 3, 4, -3, -6, 7, -6, -12);
    VectorLayout upwards = all.block(0, 0, 2, 1).column(0).reversed();
    blas.gemv(1, m, all.block(0, 0, 3, 2), m, upwards, 0, m, all.column(2));
    assertThat(m).containsExactly(1, 2, 6, 4, -3, 13, 7, -6, 22);
  }

  @Test
  void blocksOfSlicesAreRefusedExactlyIfTheyShareAnElement() {
    var random = new Random(1);
    DeviceArray<float[]> array = device.allocate(float[].class, 200);
    int apart = 0;
    for (int round = 0; round < 3000; round++) {
      int rows = random.nextInt(1, 7);
      int columns = random.nextInt(1, 4);
      var a = MatrixLayout.of(rows, columns, random.nextInt(9), columns + random.nextInt(9));
      var b = MatrixLayout.of(columns, rows, random.nextInt(9), rows + random.nextInt(9));
      int aStart = random.nextInt(20);
      int bStart = random.nextInt(20);
      Runnable call =
          () ->
              blas.transposeAsync(array.slice(aStart, 100), a, array.slice(bStart, 100), b).await();
      if (elements(a, aStart).intersects(elements(b, bStart))) {
        refused(call::run, "b overlaps a");
      } else {
        call.run();
        apart++;
      }
    }
    assertThat(apart).isBetween(500, 2500);
  }

  private static BitSet elements(MatrixLayout layout, int start) {
    var elements = new BitSet();
    for (int row = 0; row < layout.rows(); row++) {
      int first = start + layout.index(row, 0);
      elements.set(first, first + layout.columns());
    }
    return elements;
  }
}
