package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.math.Double2;
import dev.kiln.math.Philox;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.UniformRealDistribution;
import org.apache.commons.math3.stat.inference.KolmogorovSmirnovTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RandomFillTest {
  private static final long SEED = 0x1234_5678_9ABCL;

  @ParameterizedTest
  @ValueSource(strings = {"opencl", "jtp"})
  void floatsAreThoseOfPhilox(String selector) {
    Device device = Device.select(selector);
    try (var random = RandomFill.ofFloat(device)) {
      for (long first : new long[] {0, 3, (1L << 40) + 1}) {
        for (int length : new int[] {0, 1, 4, 1009}) {
          float[] uniform = new float[length];
          float[] normal = new float[length];
          random.uniform(SEED, first, 0, 1, uniform);
          random.normal(SEED, first, 0, 1, normal);
          for (int i = 0; i < length; i++) {
            long block = (first + i) / 4;
            int lane = (int) ((first + i) % 4);
            assertThat(uniform[i]).isEqualTo(Philox.uniform(SEED, 0, block).get(lane));
            assertThat(normal[i]).isEqualTo(Philox.normal(SEED, 0, block).get(lane));
          }
        }
        Target.gpuForms().assertProved(device.lastLaunch().orElseThrow());
      }
    }
  }

  @Test
  void normalDoublesAreBoxAndMullers() {
    double[] uniform = new double[20_000];
    double[] normal = new double[uniform.length];
    try (var random = RandomFill.ofDouble(Device.jtp())) {
      random.uniform(SEED, 0, 0, 1, uniform);
      random.normal(SEED, 0, 0, 1, normal);
    }
    for (int i = 0; i < normal.length; i += 2) {
      assertThat(new Double2(uniform[i], uniform[i + 1]))
          .isEqualTo(Philox.uniformDouble(SEED, 0, i / 2));
      double radius = Math.sqrt(-2 * Math.log(1 - uniform[i]));
      double angle = 2 * Math.PI * uniform[i + 1];
      assertThat(normal[i]).isCloseTo(radius * Math.cos(angle), within(2e-15 * radius));
      assertThat(normal[i + 1]).isCloseTo(radius * Math.sin(angle), within(2e-15 * radius));
    }
  }

  @Test
  void piecesFromSeveralThreadsAreOneFillOnAnotherDevice() {
    int piece = 1009;
    double[] normal = new double[6 * piece];
    double[] uniform = new double[normal.length];
    try (var random = RandomFill.ofDouble(Device.jtp())) {
      random.normal(SEED, 5, -1, 0.3, normal);
      random.uniform(SEED, 5, -1, 0.3, uniform);
    }
    Device device = Device.select("opencl");
    try (var random = RandomFill.ofDouble(device);
        DeviceArray<double[]> normals = device.allocate(double[].class, normal.length);
        DeviceArray<double[]> uniforms = device.allocate(double[].class, normal.length)) {
      IntStream.range(0, 6)
          .parallel()
          .map(i -> i * piece)
          .forEach(
              at -> {
                try (CommandQueue queue = device.newQueue()) {
                  random.on(queue).normalAsync(SEED, 5 + at, -1, 0.3, normals.slice(at, piece));
                  random.on(queue).uniformAsync(SEED, 5 + at, -1, 0.3, uniforms.slice(at, piece));
                }
              });
      assertThat(normals.download()).isEqualTo(normal);
      assertThat(uniforms.download()).isEqualTo(uniform);
    }
  }

  @Test
  void valuesHaveTheirDistribution() {
    var test = new KolmogorovSmirnovTest();
    float[] floats = new float[50_000];
    double[] doubles = new double[floats.length];
    // A true sample is further than this from its distribution once in a thousand times.
    double limit = 1.95 / Math.sqrt(floats.length);
    try (var single = RandomFill.ofFloat(Device.jtp());
        var twice = RandomFill.ofDouble(Device.jtp())) {
      single.uniform(SEED, 0, -3, 5, floats);
      twice.uniform(SEED, 0, -3, 5, doubles);
      for (double[] values : Arrays.asList(Spectra.widen(floats), doubles)) {
        assertThat(test.kolmogorovSmirnovStatistic(new UniformRealDistribution(-3, 5), values))
            .isLessThan(limit);
      }
      single.normal(SEED, 0, -3, 5, floats);
      twice.normal(SEED, 0, -3, 5, doubles);
      for (double[] values : Arrays.asList(Spectra.widen(floats), doubles)) {
        assertThat(test.kolmogorovSmirnovStatistic(new NormalDistribution(-3, 5), values))
            .isLessThan(limit);
      }
    }
  }

  @Test
  void roundingNeverReachesTheUpperLimit() {
    float[] values = new float[100];
    try (var random = RandomFill.ofFloat(Device.jtp())) {
      random.uniform(SEED, 0, 1, Math.nextUp(1f), values);
    }
    assertThat(values).containsOnly(1f);
  }

  @Test
  void badArgumentsAreNamed() {
    float[] out = {7};
    try (var random = RandomFill.ofFloat(Device.jtp())) {
      for (double high : new double[] {0, 1, 1 + 1e-12, 1e39, Double.NaN}) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> random.uniform(SEED, 0, 1, high, out))
            .withMessageContaining("difference must be positive and finite");
      }
      assertThatIllegalArgumentException()
          .isThrownBy(() -> random.uniform(SEED, -1, 0, 1, out))
          .withMessageStartingWith("first is -1");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> random.normal(SEED, 0, 0, -1, out))
          .withMessageStartingWith("deviation is -1");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> random.normal(SEED, 0, Double.NaN, 1, out))
          .withMessageStartingWith("mean is NaN");
    }
    assertThat(out).containsExactly(7);
  }
}
