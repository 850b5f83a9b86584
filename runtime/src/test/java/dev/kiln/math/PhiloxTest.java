package dev.kiln.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PhiloxTest {
  private static final int DRAWS = 50_000;

  /** The philox4x32 10 lines of Random123's tests/kat_vectors: counter, key and result. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "00000000 00000000 00000000 00000000 00000000 00000000 6627e8d5 e169c58d bc57ac4c 9b00dbd8",
        "ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 408f276d 41c83b0e a20bc7c6 6d5451fd",
        "243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0 d16cfe09 94fdcceb 5001e420 24126ea1"
      })
  void givesThePublishedAnswers(String line) {
    int[] words =
        Arrays.stream(line.split(" ")).mapToInt(w -> Integer.parseUnsignedInt(w, 16)).toArray();
    assertThat(Philox.bits(Int4.load(words, 0), Int2.load(words, 4)))
        .isEqualTo(Int4.load(words, 6));
  }

  @Test
  void seedStreamAndPositionMakeTheKeyAndCounter() {
    assertThat(Philox.bits(0x299f31d0a4093822L, 0x0370734413198a2eL, 0x85a308d3243f6a88L))
        .isEqualTo(new Int4(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
  }

  @Test
  void uniformNumbersAreTheTopBits() {
    assertThat(Philox.uniform(0, 0, 0))
        .isEqualTo(new Float4(0x0.6627e8p0f, 0x0.e169c5p0f, 0x0.bc57acp0f, 0x0.9b00dbp0f));
    assertThat(Philox.uniformDouble(0, 0, 0))
        .isEqualTo(new Double2(0x0.e169c58d6627e8p0, 0x0.9b00dbd8bc57a8p0));
  }

  @Test
  void normalNumbersAreBoxMullerOfTheBits() {
    for (int i = 0; i < DRAWS; i++) {
      Int4 bits = Philox.bits(5, i, 0);
      Float4 normal = Philox.normal(5, i, 0);
      for (int lane = 0; lane < 4; lane += 2) {
        double radius = Math.sqrt(-2 * Math.log(((bits.get(lane) >>> 8) + 1) * 0x1p-24));
        double angle = 2 * Math.PI * bits.get(lane + 1) * 0x1p-32;
        assertThat((double) normal.get(lane)).isCloseTo(radius * Math.cos(angle), within(2e-6));
        assertThat((double) normal.get(lane + 1)).isCloseTo(radius * Math.sin(angle), within(2e-6));
      }
    }
  }

  @Test
  void normalNumbersHaveTheRightMoments() {
    double[] expected = {0, 1, 0, 3};
    for (int power = 1; power <= 4; power++) {
      int exponent = power;
      double moment =
          IntStream.range(0, 4 * DRAWS)
              .mapToDouble(i -> Math.pow(Philox.normal(7, 0, i / 4).get(i % 4), exponent))
              .average()
              .orElseThrow();
      assertThat(moment).isCloseTo(expected[power - 1], within(0.005 * power * power));
    }
  }
}
