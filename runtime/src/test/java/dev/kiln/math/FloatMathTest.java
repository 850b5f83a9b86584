package dev.kiln.math;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FloatMathTest {
  @Test
  void rsqrtHasTheSpecialCasesOfOneOverTheRoot() {
    assertThat(FloatMath.rsqrt(16)).isEqualTo(0.25f);
    assertThat(FloatMath.rsqrt(-0f)).isEqualTo(Float.NEGATIVE_INFINITY);
    assertThat(FloatMath.rsqrt(Float.POSITIVE_INFINITY)).isZero();
    assertThat(FloatMath.rsqrt(-1)).isNaN();
  }

  @Test
  void sincosGivesTheSineFirst() {
    assertThat(FloatMath.sincos(1)).isEqualTo(new Float2(0.84147096f, 0.5403023f));
  }

  @Test
  void clampsAndMixes() {
    assertThat(FloatMath.clamp(-3, 1, 2)).isEqualTo(1);
    assertThat(FloatMath.clamp(3, 1, 2)).isEqualTo(2);
    assertThat(FloatMath.clamp(Float.NaN, 1, 2)).isNaN();
    assertThat(FloatMath.mix(2, 10, 0.25f)).isEqualTo(4);
  }

  @Test
  void selectsValuesAndBits() {
    assertThat(FloatMath.select(true, 1, 2)).isEqualTo(1);
    assertThat(FloatMath.select(false, 1, 2)).isEqualTo(2);
    assertThat(FloatMath.bitselect(Integer.MIN_VALUE, -1, 7)).isEqualTo(-7);
  }
}
