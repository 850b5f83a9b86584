package dev.kiln.math;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HalfTest {
  private static final int INFINITY = 0x7C00;

  /** The value by IEEE 754's definition. For infinity it is 2^16, as rounding needs. */
  private static float defined(int half) {
    int exponent = half >> 10;
    int fraction = half & 0x3FF;
    return exponent == 0
        ? Math.scalb((float) fraction, -24)
        : Math.scalb(1024f + fraction, exponent - 25);
  }

  @Test
  void everyFiniteHalfHasItsExactValueAndComesBack() {
    for (int half = 0; half < INFINITY; half++) {
      short negative = (short) (half | 0x8000);
      assertThat(Float.compare(Half.toFloat((short) half), defined(half))).isZero();
      assertThat(Float.compare(Half.toFloat(negative), -defined(half))).isZero();
      assertThat(Half.fromFloat(defined(half))).isEqualTo((short) half);
      assertThat(Half.fromFloat(-defined(half))).isEqualTo(negative);
    }
  }

  @Test
  void roundsToNearestAndTiesToEvenBetweenEveryTwoNeighbours() {
    for (int half = 0; half < INFINITY; half++) {
      float middle = (defined(half) + defined(half + 1)) / 2;
      assertThat(Half.fromFloat(Math.nextDown(middle))).isEqualTo((short) half);
      assertThat(Half.fromFloat(middle)).isEqualTo((short) (half + half % 2));
      assertThat(Half.fromFloat(Math.nextUp(middle))).isEqualTo((short) (half + 1));
    }
  }

  @Test
  void overflowsUnderflowsAndKeepsNaN() {
    assertThat(Half.toFloat(Half.fromFloat(-1e30f))).isEqualTo(Float.NEGATIVE_INFINITY);
    assertThat(Half.fromFloat(Float.POSITIVE_INFINITY)).isEqualTo((short) INFINITY);
    assertThat(Half.fromFloat(-Float.MIN_VALUE)).isEqualTo((short) 0x8000);
    assertThat(Half.toFloat((short) 0x7C01)).isNaN();
    // This payload lies wholly in the bits that a half drops.
    assertThat(Half.toFloat(Half.fromFloat(Float.intBitsToFloat(0x7F800001)))).isNaN();
  }

  @Test
  void loadsAndStoresArrays() {
    short[] array = new short[6];
    Half.store(array, 0, 0.5f);
    Half.store4(array, 1, new Float4(1, -2, 65504, 2049));
    assertThat(array).containsExactly(0x3800, 0x3C00, 0xC000, 0x7BFF, 0x6800, 0);
    assertThat(Half.load(array, 4)).isEqualTo(2048);
    assertThat(Half.load4(array, 0)).isEqualTo(new Float4(0.5f, 1, -2, 65504));
  }
}
