package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.math.BFloat16;
import dev.kiln.math.Half;
import java.util.Random;
import java.util.stream.IntStream;

/** Arrays of halves or bfloat16s. */
final class Shorts {
  private Shorts() {}

  /** Between -1 and 1. */
  static short[] random(Random random, int length, boolean bfloat16) {
    short[] bits = new short[length];
    for (int i = 0; i < length; i++) {
      float value = random.nextFloat(-1, 1);
      bits[i] = bfloat16 ? BFloat16.fromFloat(value) : Half.fromFloat(value);
    }
    return bits;
  }

  static double[] values(short[] bits, boolean bfloat16) {
    return IntStream.range(0, bits.length)
        .mapToDouble(i -> bfloat16 ? BFloat16.load(bits, i) : Half.load(bits, i))
        .toArray();
  }

  /** The relative error of one rounding. */
  static double unit(boolean bfloat16) {
    return bfloat16 ? 0x1p-8 : 0x1p-11;
  }

  /** Allows one rounding, and an absolute error. */
  static void assertClose(short[] bits, boolean bfloat16, double[] expected, double error) {
    double[] actual = values(bits, bfloat16);
    assertThat(
            IntStream.range(0, bits.length)
                .filter(
                    i ->
                        !(Math.abs(actual[i] - expected[i])
                            <= unit(bfloat16) * Math.abs(expected[i]) + error))
                .limit(5)
                .mapToObj(
                    i ->
                        "element %s of %s is %s, not %s"
                            .formatted(i, bits.length, actual[i], expected[i])))
        .isEmpty();
  }
}
