package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AtomicsTest {
  @Test
  void losesNoUpdate() {
    long[] sum = {0};
    double[] most = {0};
    IntStream.range(0, 100_000)
        .parallel()
        .forEach(
            i -> {
              Atomics.add(sum, 0, i);
              Atomics.max(most, 0, i);
            });
    assertThat(sum).containsExactly(4_999_950_000L);
    assertThat(most).containsExactly(99_999);
  }

  @Test
  void floatsFollowMathAndCompareByBits() {
    float[] value = {0f};
    Atomics.min(value, 0, -0f);
    assertThat(Float.valueOf(Atomics.compareAndExchange(value, 0, 0f, 5f)))
        .isEqualTo((Object) (-0f));
    Atomics.max(value, 0, Float.NaN);
    assertThat(Atomics.compareAndExchange(value, 0, Float.NaN, 7f)).isNaN();
    assertThat(value).containsExactly(7f);
  }

  @Test
  void checksTheIndex() {
    assertThatThrownBy(() -> Atomics.xor(new int[1], 1, 1))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }
}
