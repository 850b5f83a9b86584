package dev.kiln.runtime.math;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

/** What the Javadoc of {@code Math} asks beyond closeness to the JVM's results. */
class PromisesTest {
  @Test
  void theLogarithmOfAPowerOfTenIsExact() {
    for (int n = 0; n <= 22; n++) {
      assertThat(Logarithms.log10(Double.parseDouble("1e" + n))).isEqualTo(n);
      assertThat(FloatLogarithms.log10(Float.parseFloat("1e" + n))).isEqualTo(n);
    }
  }

  @Test
  void powersAndRootsOfIntegersAreExactWhereTheyFit() {
    for (int base = 2; base < 250; base++) {
      long power = base;
      for (int n = 1; power < 1L << 53; n++, power *= base) {
        assertThat(Powers.pow(-base, n)).isEqualTo((double) (n % 2 == 0 ? power : -power));
        if (power < 1 << 24) {
          assertThat(FloatPowers.pow(base, n)).isEqualTo((float) power);
        }
      }
      assertThat(Powers.cbrt(base * base * base)).isEqualTo(base);
      assertThat(FloatPowers.cbrt(base * base * base)).isEqualTo(base);
      assertThat(FloatPowers.hypot(3 * base, 4 * base)).isEqualTo(5 * base);
    }
    for (int n = -1074; n < 1024; n++) {
      assertThat(Powers.pow(2, n)).isEqualTo(Math.scalb(1.0, n));
    }
  }

  @Test
  void aSquareIsTheProduct() {
    for (double x : new SplittableRandom(1).doubles(1000, -9, 9).toArray()) {
      assertThat(Powers.pow(x, 2)).isEqualTo(x * x);
      assertThat(FloatPowers.pow((float) x, 2)).isEqualTo((float) x * (float) x);
    }
  }

  @Test
  void aHugePowerOfANumberNearOneIsWithinAnUlp() {
    double x = 0x1.000002c5e2e99p0;
    int quarter = 960_000_000;
    var digits = new MathContext(50);
    BigDecimal exact = new BigDecimal(x).pow(quarter, digits).pow(4, digits);
    double power = Powers.pow(x, 4.0 * quarter);
    assertThat(new BigDecimal(power).subtract(exact).abs())
        .isLessThan(new BigDecimal(Math.ulp(power)));
    assertThat(Powers.strictPow(x, 4.0 * quarter)).isEqualTo(StrictMath.pow(x, 4.0 * quarter));
  }

  @Test
  void aRisingFunctionNeverFallsBetweenNeighbours() {
    Map.<String, DoubleUnaryOperator>ofEntries(
            Map.entry("sin", Trigonometry::sin),
            Map.entry("cos", x -> -Trigonometry.cos(x)),
            Map.entry("tan", Trigonometry::tan),
            Map.entry("asin", Arcs::asin),
            Map.entry("acos", x -> -Arcs.acos(x)),
            Map.entry("atan", Arcs::atan),
            Map.entry("exp", Exponentials::exp),
            Map.entry("expm1", Exponentials::expm1),
            Map.entry("log", Logarithms::log),
            Map.entry("log10", Logarithms::log10),
            Map.entry("log1p", Logarithms::log1p),
            Map.entry("pow by base", x -> Powers.pow(x, 0.1)),
            Map.entry("pow by exponent", x -> Powers.pow(1.1, x)))
        .forEach(
            (name, function) ->
                assertThat(new SplittableRandom(1).doubles(1000).filter(x -> falls(function, x)))
                    .as(name)
                    .isEmpty());
  }

  private static boolean falls(DoubleUnaryOperator function, double start) {
    double x = start;
    for (int step = 0; step < 500; step++, x = Math.nextUp(x)) {
      if (function.applyAsDouble(Math.nextUp(x)) < function.applyAsDouble(x)) {
        return true;
      }
    }
    return false;
  }
}
