package dev.kiln.kernels.fft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.math.Double2;
import dev.kiln.math.Float2;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares roots of unity with their series in 34 digits. */
class RootsTest {
  private static final MathContext DIGITS = MathContext.DECIMAL128;
  private static final BigDecimal TURN = new BigDecimal("6.283185307179586476925286766559006");

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 8, 31, 4096, 1_000_003, 1 << 30, (7 << 27) - 2})
  void rootsAreWithinTwoUnitsOfRoundoff(int order) {
    var random = new SplittableRandom(order);
    for (int i = 0; i < Math.min(order, 200); i++) {
      int power = order <= 200 ? i : random.nextInt(order);
      BigDecimal angle =
          TURN.multiply(BigDecimal.valueOf(-power)).divide(BigDecimal.valueOf(order), DIGITS);
      BigDecimal[] exact = {BigDecimal.ZERO, BigDecimal.ZERO};
      BigDecimal term = BigDecimal.ONE;
      for (int n = 0; n < 50; n++) {
        exact[n % 2] = exact[n % 2].add(n % 4 < 2 ? term : term.negate(), DIGITS);
        term = term.multiply(angle).divide(BigDecimal.valueOf(n + 1L), DIGITS);
      }
      Float2 single = FloatComplex.root(power, order);
      Double2 twice = DoubleComplex.root(power, order);
      for (int part = 0; part < 2; part++) {
        assertThat(distance(single.get(part), exact[part])).isLessThan(0x1p-23);
        assertThat(distance(twice.get(part), exact[part])).isLessThan(0x1p-52);
      }
    }
  }

  private static double distance(double value, BigDecimal exact) {
    return new BigDecimal(value).subtract(exact).abs().doubleValue();
  }
}
