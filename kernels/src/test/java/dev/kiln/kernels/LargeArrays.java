package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Mapping;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.Region;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Arrays of more than 2 GiB, on {@code Device.best()}. Its name keeps it out of the usual run; see
 * docs/limits.md. The data follows formulas, so that a kernel can count wrong elements in place.
 */
class LargeArrays {
  /** The default is just past 2 GiB of ints, and no multiple of a group. */
  private static final int N = Integer.getInteger("elements", (1 << 29) + 1001);

  private final Device device = Device.best();
  private final LargeArraysLauncher kernels = new LargeArraysLauncher(device);
  private final Range all = Range.of(N);

  @Kernel
  static void ramp(@Index int i, int first, int step, int[] a) {
    a[i] = first + i * step;
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static long offRamp(@Index int i, int first, int step, int[] a) {
    return a[i] == first + i * step ? 0 : 1;
  }

  @Kernel
  static void floats(@Index int i, int mask, float[] a) {
    a[i] = i & mask;
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static long offFloats(@Index int i, int mask, float factor, float[] a) {
    return Math.abs(a[i] - factor * (i & mask)) < 0.01f ? 0 : 1;
  }

  @Kernel
  static void odd(@Index int i, boolean[] keep) {
    keep[i] = (i & 1) == 1;
  }

  @Kernel(source = "negate.cl")
  static void negate(@Index int i, int[] a) {
    a[i] = -a[i];
  }

  @Test
  void aJavaArrayGoesInAndOut() {
    int[] host = new int[(1 << 29) + 1001];
    Arrays.setAll(host, i -> i);
    kernels.negate(Range.of(host.length), host);
    assertThat(IntStream.range(0, host.length).filter(i -> host[i] != -i).count()).isZero();
  }

  @Test
  void launchesFillsSlicesAndCopiesReachTheEnd() {
    try (var a = ramp(0, 1);
        var b = ints(N)) {
      b.fill(7);
      assertRamp(b, 7, 0);
      device.queue().copyAsync(a, b);
      kernels.negateAsync(all, b);
      assertRamp(b, 0, -1);
      assertThat(tail(b)).containsExactly(2 - N, 1 - N);
      kernels.rampAsync(Range.of(2), 5, 1, b.slice(N - 2, 2));
      kernels.negateAsync(Range.of(1), b.slice(N - 1, 1));
      assertThat(tail(b)).containsExactly(5, -6);
      b.upload(new int[] {8, 9}, Region.of(2), Region.of(2).at(N - 2));
      try (Mapping mapping = b.slice(N - 1, 1).map(Mapping.Access.READ)) {
        assertThat(mapping.bytes().getInt(0)).isEqualTo(9);
      }
      assertThatThrownBy(() -> kernels.rampAsync(all, 0, 1, a.slice(1, N - 1)).await())
          .isInstanceOf(ArrayIndexOutOfBoundsException.class)
          .hasMessageContaining("length " + (N - 1));
    }
  }

  @Test
  void scan() {
    try (var scan = Scan.ofInt(device);
        var a = ramp(3, 0)) {
      scan.inclusiveAsync(a, a);
      assertRamp(a, 3, 3);
      a.fill(5);
      scan.exclusiveAsync(a, a);
      assertRamp(a, 0, 5);
    }
  }

  @Test
  void compact() {
    try (var scan = Scan.ofInt(device);
        var a = ramp(0, 1);
        var keep = device.allocate(boolean[].class, N);
        var out = ints(N);
        var count = ints(1)) {
      kernels.oddAsync(all, keep);
      scan.compactAsync(a, keep, out, count);
      assertThat(count.download()).containsExactly(N / 2);
      assertRamp(out.slice(0, N / 2), 1, 2);
    }
  }

  @Test
  void sort() {
    try (var sort = Sort.ofInt(device);
        var keys = ramp(N - 1, -1);
        var values = ramp(0, 1)) {
      sort.sortAsync(keys, values);
      assertRamp(keys, 0, 1);
      assertRamp(values, N - 1, -1);
    }
  }

  @Test
  void reductionsTopKAndHistogram() {
    try (var reduction = Reduction.ofInt(device);
        var top = TopK.ofInt(device);
        var histogram = Histogram.ofInt(device);
        var a = ramp(0, 1);
        var two = ints(2);
        var places = ints(2)) {
      reduction.sumAsync(a, two);
      reduction.argMaxAsync(a, two.slice(1, 1));
      assertThat(two.download()).containsExactly((int) ((long) N * (N - 1) / 2), N - 1);
      top.largestAsync(1, N, 2, a, two, places);
      assertThat(places.download()).containsExactly(N - 1, N - 2);
      histogram.countAsync(a, 0, N, two);
      assertThat(two.download()).containsExactly(N - N / 2, N / 2);
    }
  }

  @Test
  void blas() {
    int rows = N / 1024;
    try (var blas = Blas.ofFloat(device);
        var x = floats(N, 1023);
        var y = floats(N, 1023);
        var ones = floats(1024, 1);
        var sums = floats(rows, 0)) {
      blas.axpyAsync(2, x, y);
      assertFloats(y, 1023, 3);
      DeviceArray<float[]> matrix = x.slice(0, rows * 1024);
      blas.gemvAsync(matrix, ones, sums);
      assertThat(sums.slice(rows - 1, 1).download()).containsExactly(512 * 512);
      blas.transposeAsync(rows, 1024, matrix, y.slice(0, rows * 1024));
      assertThat(y.slice(rows * 1023 - 1, 2).download()).containsExactly(1022, 1023);
      assertThat(y.slice(rows * 1024 - 1, 1).download()).containsExactly(1023);
      sums.fill(2);
      blas.gemmAsync(rows, 1024, 1, sums, x.slice(0, 1024), y.slice(0, rows * 1024));
      assertFloats(y.slice(0, rows * 1024), 1023, 2);
    }
  }

  @Test
  void aSingleRowOrColumn() {
    try (var blas = Blas.ofFloat(device);
        var ends = floats(N, 0);
        var x = floats(N, 1023);
        var one = device.upload(new float[] {2})) {
      ends.slice(1, 1).fill(3);
      ends.slice(N - 1, 1).fill(4);
      assertThat(scalar(result -> blas.nrm2Async(ends, result))).isEqualTo(5);
      int last = (N - 1) & 1023;
      assertThat(scalar(result -> blas.dotAsync(ends, x, result))).isEqualTo(3 + 4 * last);
      VectorLayout all = VectorLayout.of(N);
      VectorLayout single = VectorLayout.of(1);
      for (MatrixLayout row : List.of(MatrixLayout.of(1, N), MatrixLayout.of(N, 1).transpose())) {
        assertThat(scalar(y -> blas.gemvAsync(2, ends, row, x, all, 10, y, single)))
            .isEqualTo(2 * (3 + 4 * last) + 10);
        assertThat(scalar(y -> blas.gemvAsync(1, ends, row, x, all.reversed(), 0, y, single)))
            .isEqualTo(3 * ((N - 2) & 1023));
      }
      blas.gemvAsync(x, one, ends);
      assertFloats(ends, 1023, 2);
      blas.gemvAsync(1, x, MatrixLayout.of(1, N).transpose(), one, single, 1, ends, all);
      assertFloats(ends, 1023, 4);
      blas.transposeAsync(1, N, x, ends);
      assertFloats(ends, 1023, 1);
    }
  }

  @Test
  void fftConvolutionAndRandomFill() {
    int rows = N / 1024;
    var shape = FftShape.of(512).withBatch(rows);
    var layout = MatrixLayout.of(rows, 1024);
    try (var fft = Fft.ofFloat(device);
        var convolution = Convolution.ofFloat(device);
        var random = RandomFill.ofFloat(device);
        var x = floats(rows * 1024, 15);
        var y = floats(N, 0);
        var filter = device.upload(new float[] {1, 1, 1})) {
      DeviceArray<float[]> out = y.slice(0, x.length());
      convolution.convolveAsync(x, layout, filter, MatrixLayout.of(3, 1), Edge.CLAMP, out, layout);
      assertFloats(out, 15, 3);
      fft.forwardAsync(shape, x, out);
      assertThat(out.slice(x.length() - 1024, 2).download()).containsExactly(512 * 7, 512 * 8);
      fft.inverseAsync(shape, out, out);
      assertFloats(out, 15, 1);
      random.uniformAsync(1, 0, 0, 1, y);
      random.uniformAsync(1, N - 3, 0, 1, filter);
      assertThat(y.slice(N - 3, 3).download()).isEqualTo(filter.download());
    }
  }

  /** What a call leaves in an array that held a single 1. */
  private float scalar(Consumer<DeviceArray<float[]>> call) {
    try (var result = device.upload(new float[] {1})) {
      call.accept(result);
      return result.download()[0];
    }
  }

  private DeviceArray<int[]> ints(int length) {
    return device.allocate(int[].class, length);
  }

  private DeviceArray<int[]> ramp(int first, int step) {
    DeviceArray<int[]> a = ints(N);
    kernels.rampAsync(all, first, step, a);
    return a;
  }

  private DeviceArray<float[]> floats(int length, int mask) {
    DeviceArray<float[]> a = device.allocate(float[].class, length);
    kernels.floatsAsync(Range.of(length), mask, a);
    return a;
  }

  private static int[] tail(DeviceArray<int[]> a) {
    return a.slice(a.length() - 2, 2).download();
  }

  private void assertRamp(DeviceArray<int[]> a, int first, int step) {
    try (var wrong = device.allocate(long[].class, 1)) {
      kernels.offRampAsync(Range.of(a.length()), first, step, a, wrong);
      assertThat(wrong.download()).as("wrong elements").containsExactly(0);
    }
  }

  private void assertFloats(DeviceArray<float[]> a, int mask, float factor) {
    try (var wrong = device.allocate(long[].class, 1)) {
      kernels.offFloatsAsync(Range.of(a.length()), mask, factor, a, wrong);
      assertThat(wrong.download()).as("wrong elements").containsExactly(0);
    }
  }
}
