package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Device;
import dev.kiln.math.Half;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each family in both forms under the race checker, which throws at a finding. With {@code
 * -Draces}, the other tests run there too.
 */
class RacesTest {
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("forms")
  private @interface InBothForms {}

  private final Random random = new Random(1);

  static List<Target> forms() {
    Device check = Device.select("check");
    return List.of(new Target(check, true), new Target(check, false));
  }

  @InBothForms
  void products(Target target) {
    int m = 37;
    int n = 41;
    int k = 19;
    float[] a = small(m * k);
    float[] b = small(k * n);
    float[] c = new float[m * n];
    float[] columns = new float[n * k];
    float[] y = new float[m];
    try (Blas<float[]> blas = target.open(Blas::ofFloat)) {
      blas.gemm(m, n, k, a, b, c);
      blas.transpose(k, n, b, columns);
      float[] first = Arrays.copyOf(columns, k);
      blas.gemv(a, first, y);
      assertThat(y[m - 1]).isEqualTo(c[(m - 1) * n]);
      assertThat(blas.dot(Arrays.copyOf(a, k), first)).isEqualTo(c[0]);
      float[] sparse = new float[m];
      int[] starts = IntStream.rangeClosed(0, m).map(row -> row * k).toArray();
      blas.spmv(starts, IntStream.range(0, m * k).map(i -> i % k).toArray(), a, first, sparse);
      assertThat(sparse).isEqualTo(y);
    }
  }

  @Test
  void tiles() {
    Device check = Device.select("check");
    short[] ones = new short[5 * 5];
    short[] fives = new short[ones.length];
    short[] mixed = new short[ones.length];
    Arrays.fill(ones, Half.fromFloat(1));
    try (var gemm = Gemm.ofHalf(check);
        var attention = Attention.ofHalf(check)) {
      gemm.multiply(5, 5, 5, ones, ones, fives);
      attention.attend(new AttentionShape(1, 5, 5, 1, 1, 5, true), ones, ones, fives, mixed);
    }
    assertThat(mixed).containsOnly(Half.fromFloat(5));
  }

  @InBothForms
  void sumsAndCounts(Target target) {
    int[] x = random.ints(9001, 0, 16).toArray();
    int[] sums = new int[x.length];
    int[] counts = new int[16];
    try (Scan<int[]> scan = target.open(Scan::ofInt);
        Reduction<int[]> reduction = target.open(Reduction::ofInt);
        Histogram<int[]> histogram = target.open(Histogram::ofInt)) {
      scan.inclusive(x, sums);
      histogram.count(x, 0, 16, counts);
      assertThat(reduction.sum(x).intValue())
          .isEqualTo(sums[x.length - 1])
          .isEqualTo(IntStream.range(0, 16).map(bin -> bin * counts[bin]).sum());
    }
  }

  @InBothForms
  void orders(Target target) {
    int[] keys = random.ints(5003).toArray();
    int[] sorted = Arrays.stream(keys).sorted().toArray();
    int[] least = new int[5];
    try (Sort<int[]> sort = target.open(Sort::ofInt);
        TopK<int[]> topK = target.open(TopK::ofInt)) {
      topK.smallest(1, keys.length, least.length, keys, least, new int[least.length]);
      sort.sort(keys, new int[keys.length]);
    }
    assertThat(keys).isEqualTo(sorted).startsWith(least);
  }

  @InBothForms
  void transforms(Target target) {
    try (Fft<float[]> fft = target.open(Fft::ofFloat)) {
      for (FftShape shape : List.of(FftShape.of(16, 60), FftShape.of(67))) {
        float[] x = small(shape.extent());
        float[] y = new float[x.length];
        fft.forward(shape, x, y);
        fft.inverse(shape, y, y);
        assertThat(y).containsExactly(x, within(1e-3f));
      }
    }
  }

  @InBothForms
  void filters(Target target) {
    float[] image = new float[35 * 35];
    float[] out = new float[image.length];
    float[] identity = {0, 0, 0, 0, 1, 0, 0, 0, 0};
    MatrixLayout whole = MatrixLayout.of(35, 35);
    try (RandomFill<float[]> fill = target.open(RandomFill::ofFloat);
        Convolution<float[]> convolution = target.open(Convolution::ofFloat)) {
      fill.uniform(1, 0, 1, 2, image);
      convolution.convolve(image, whole, identity, MatrixLayout.of(3, 3), Edge.CLAMP, out, whole);
    }
    assertThat(out).isEqualTo(image).doesNotContain(0);
  }

  /** Their sums and products are exact. */
  private float[] small(int length) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextInt(9) - 4;
    }
    return values;
  }
}
