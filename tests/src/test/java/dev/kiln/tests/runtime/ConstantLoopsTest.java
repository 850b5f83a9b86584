package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Buffer;
import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** JTP's loops for small sizes give Java's results and faults, whatever comes after them. */
class ConstantLoopsTest {
  static final class Filters {
    @Buffer final long[] out = new long[24];

    @Kernel
    static void filter(@Index int i, int taps, double[] weights, double[] in, double[] out) {
      double sum = 0;
      for (int k = 0; k < taps; k++) {
        sum += weights[k] * in[i + k];
      }
      out[i] = sum + weights.length;
    }

    @Kernel(name = "power")
    static void raise(@Index int i, int exponent, int[] x) {
      for (int k = 0; k < exponent; k++) {
        x[i] *= 2;
      }
    }

    static void power(int i, int exponent, int[] x) {
      x[i] = -exponent;
    }

    @Kernel
    void spread(@Index int x, @Index int y, @Index int z, long base, byte[] digits) {
      long value = x + 2L * y + 6L * z;
      for (byte digit : digits) {
        value = value * base + digit;
      }
      out[x + 2 * y + 6 * z] = value;
    }

    public static void main(String[] args) {
      var filters = new Filters();
      var launcher = new ConstantLoopsTest_FiltersLauncher(Device.jtp(), filters);
      double[] in = IntStream.range(0, 120).mapToDouble(Math::sqrt).toArray();
      for (int round = 0; round < 40; round++) {
        int taps = 1 + round / 3;
        double[] weights = Arrays.copyOfRange(in, round, round + taps + round % 3 / 2);
        double[] out = new double[100];
        double[] expected = new double[100];
        launcher.filter(Range.of(99).withOffset(1), taps, weights, in, out);
        IntStream.range(1, 100).forEach(i -> filter(i, taps, weights, in, expected));
        assertThat(out).isEqualTo(expected);

        int[] power = {1};
        launcher.power(Range.of(1), 3, power);
        assertThat(power).containsExactly(8);

        var plain = new Filters();
        byte[] digits = {1, (byte) round};
        launcher.spread(Range.of(2, 3, 4), round, digits);
        for (int i = 0; i < 24; i++) {
          plain.spread(i % 2, i / 2 % 3, i / 6, round, digits);
        }
        assertThat(filters.out).isEqualTo(plain.out);
      }
      assertThatThrownBy(() -> launcher.filter(Range.of(3), 1, new double[1], in, new double[2]))
          .hasMessageContainingAll(
              "Index 2 out of bounds for length 2", "ConstantLoopsTest.java", "work-item 2")
          .cause()
          .satisfies(
              cause ->
                  assertThat(cause.getStackTrace())
                      .noneMatch(frame -> frame.getMethodName().equals("filterLoop")));
      System.out.println("done");
    }
  }

  @Test
  void resultsAndFaultsAreJavas(@TempDir Path folder) throws Exception {
    assertThat(NewJvm.run(Filters.class, folder, Map.of(), "-Dkiln.jtp.constants=0"))
        .endsWith("done" + System.lineSeparator());
  }
}
