package dev.kiln.math;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BFloat16Test {
  private static final int INFINITY = 0x7F80;

  @Test
  void roundsToTheNearerNeighbourAndTiesToEven() {
    for (int low = 0; low < INFINITY; low++) {
      float value = BFloat16.toFloat((short) low);
      float middle = value + Math.ulp(value) * 0x1p15f;
      assertThat(
              new int[] {
                round(value),
                round(Math.nextDown(middle)),
                round(middle),
                round(Math.nextUp(middle)),
                round(-middle)
              })
          .containsExactly(low, low, low + low % 2, low + 1, 0x8000 + low + low % 2);
    }
  }

  @Test
  void keepsInfinitiesAndNans() {
    assertThat(BFloat16.toFloat((short) 0x3FC0)).isEqualTo(1.5f);
    assertThat(round(Float.POSITIVE_INFINITY)).isEqualTo(INFINITY);
    for (int nan : new int[] {0x7F800001, 0x7FFFFFFF, -1}) {
      assertThat(BFloat16.toFloat(BFloat16.fromFloat(Float.intBitsToFloat(nan)))).isNaN();
    }
  }

  private static int round(float value) {
    return BFloat16.fromFloat(value) & 0xFFFF;
  }
}
