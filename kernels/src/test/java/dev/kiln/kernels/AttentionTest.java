package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Device;
import dev.kiln.math.BFloat16;
import dev.kiln.math.Half;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares with the formula in double. */
class AttentionTest {
  @ParameterizedTest
  @CsvSource({
    "jtp, false, 2, 37, 37, 4, 2, 32, true",
    "jtp, true, 1, 5, 70, 3, 1, 80, true",
    "jtp, false, 1, 40, 3, 1, 1, 200, false",
    "opencl, false, 2, 150, 300, 4, 2, 64, true",
    "opencl, false, 1, 33, 131, 2, 1, 7, false",
    "opencl, true, 1, 260, 260, 2, 2, 128, true"
  })
  void mixesTheValues(
      String selector,
      boolean bfloat16,
      int batch,
      int queries,
      int keys,
      int heads,
      int keyHeads,
      int size,
      boolean causal) {
    Device device = Device.select(selector);
    check(
        device, bfloat16, new AttentionShape(batch, queries, keys, heads, keyHeads, size, causal));
    if (device.hasTensorCores()) {
      check(
          device,
          bfloat16,
          new AttentionShape(batch, 3 * queries, 3 * keys, heads, keyHeads, 2 * size, causal));
    }
  }

  private static void check(Device device, boolean bfloat16, AttentionShape shape) {
    var random = new Random(1);
    short[] q = Shorts.random(random, shape.queryLength(), bfloat16);
    short[] k = Shorts.random(random, shape.keyLength(), bfloat16);
    short[] v = Shorts.random(random, shape.keyLength(), bfloat16);
    for (int i = 0; i < q.length; i++) {
      // Larger scores give a few keys most of the weight, so that a wrong one shows.
      q[i] =
          bfloat16
              ? BFloat16.fromFloat(16 * BFloat16.load(q, i))
              : Half.fromFloat(16 * Half.load(q, i));
    }
    short[] out = new short[q.length];
    try (Attention attention = bfloat16 ? Attention.ofBFloat16(device) : Attention.ofHalf(device)) {
      attention.attend(shape, q, k, v, out);
    }
    double[] expected =
        reference(
            shape,
            Shorts.values(q, bfloat16),
            Shorts.values(k, bfloat16),
            Shorts.values(v, bfloat16));
    Shorts.assertClose(out, bfloat16, expected, Shorts.unit(bfloat16));
  }

  private static double[] reference(AttentionShape s, double[] q, double[] k, double[] v) {
    double[] out = new double[q.length];
    for (int line = 0; line < q.length / s.headSize(); line++) {
      int token = line / s.heads() % s.queries();
      int shared = line % s.heads() / (s.heads() / s.keyHeads());
      int seen = s.causal() ? token + 1 + s.keys() - s.queries() : s.keys();
      double total = 0;
      for (int key = 0; key < seen; key++) {
        int at =
            ((line / s.heads() / s.queries() * s.keys() + key) * s.keyHeads() + shared)
                * s.headSize();
        double score = 0;
        for (int d = 0; d < s.headSize(); d++) {
          score += q[line * s.headSize() + d] * k[at + d];
        }
        double weight = Math.exp(score / Math.sqrt(s.headSize()));
        total += weight;
        for (int d = 0; d < s.headSize(); d++) {
          out[line * s.headSize() + d] += weight * v[at + d];
        }
      }
      for (int d = 0; d < s.headSize(); d++) {
        out[line * s.headSize() + d] /= total;
      }
    }
    return out;
  }

  @ParameterizedTest
  @CsvSource({"20000, 20000", "60000, 60000", "-Infinity, 1"})
  void extremeScoresStillMixEqualValuesToTheSame(float early, float last) {
    var shape = new AttentionShape(1, 1, 200, 1, 1, 3, false);
    short[] k = halves(shape.keyLength(), early);
    Arrays.fill(k, k.length - 3, k.length, Half.fromFloat(last));
    short[] out = new short[3];
    try (Attention attention = Attention.ofHalf(Device.select("opencl"))) {
      attention.attend(shape, halves(3, last), k, halves(k.length, 2), out);
    }
    assertThat(out).isEqualTo(halves(3, 2));
  }

  private static short[] halves(int length, float value) {
    short[] all = new short[length];
    Arrays.fill(all, Half.fromFloat(value));
    return all;
  }

  @Test
  void refusesWhatDoesNotFit() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new AttentionShape(1, 5, 4, 1, 1, 8, true))
        .withMessageContaining("would see none");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new AttentionShape(1, 1, 1, 3, 2, 8, true))
        .withMessageContaining("equally");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new AttentionShape(1, 1, 1, 1, 1, 257, true))
        .withMessageContaining("headSize");
    short[] q = new short[8];
    try (Attention attention = Attention.ofHalf(Device.jtp())) {
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  attention.attend(
                      new AttentionShape(1, 1, 2, 1, 1, 8, true), q, q, q, new short[8]))
          .withMessage("k has 8 elements, and must have 16");
    }
  }
}
