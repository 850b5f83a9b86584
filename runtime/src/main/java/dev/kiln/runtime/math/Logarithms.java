package dev.kiln.runtime.math;

import static dev.kiln.runtime.math.Doubles.exponent;
import static dev.kiln.runtime.math.Doubles.head;
import static dev.kiln.runtime.math.Doubles.significand;
import static dev.kiln.runtime.math.Doubles.top;
import static dev.kiln.runtime.math.Exponentials.LN2_HIGH;
import static dev.kiln.runtime.math.Exponentials.LN2_LOW;

import dev.kiln.KernelCode;

/** The logarithms of doubles. */
@KernelCode
final class Logarithms {
  // With s = f / (2 + f), log(1 + f) is 2s + C1 s^3 + C2 s^5 + ...
  private static final double C1 = 0x1.5555555555593p-1;
  private static final double C2 = 0x1.999999997fa04p-2;
  private static final double C3 = 0x1.2492494229359p-2;
  private static final double C4 = 0x1.c71c51d8e78afp-3;
  private static final double C5 = 0x1.7466496cb03dep-3;
  private static final double C6 = 0x1.39a09d078c69fp-3;
  private static final double C7 = 0x1.2f112df3e5244p-3;

  private Logarithms() {}

  /** A sum whose high part has 21 bits. */
  record Split(double high, double low) {
    static Split of(double large, double small) {
      double high = head(large + small);
      return new Split(high, small - (high - large));
    }
  }

  private static boolean isSpecial(double x) {
    return !(x > 0 && x < Double.POSITIVE_INFINITY);
  }

  private static double special(double x) {
    return x == 0 ? Double.NEGATIVE_INFINITY : x < 0 ? Double.NaN : x;
  }

  static double log(double x) {
    if (isSpecial(x)) {
      return special(x);
    }
    double m = significand(x);
    int fraction = top(m) & 0xFFFFF;
    boolean halve = fraction >= 0x6A09C;
    double k = exponent(x) + (halve ? 1 : 0);
    double f = (halve ? 0.5 * m : m) - 1;
    if (fraction == 0 || fraction >= 0xFFFFE) {
      return k * LN2_HIGH - (f * f * (0.5 - 1.0 / 3 * f) - k * LN2_LOW - f);
    }
    double s = f / (2 + f);
    double z = s * s;
    double w = z * z;
    double series = z * (C1 + w * (C3 + w * (C5 + w * C7))) + w * (C2 + w * (C4 + w * C6));
    double half = 0.5 * f * f;
    double lack =
        fraction >= 0x6147A && fraction <= 0x6B851
            ? half - (s * (half + series) + k * LN2_LOW)
            : s * (f - series) - k * LN2_LOW;
    return k * LN2_HIGH - (lack - f);
  }

  static double log1p(double x) {
    double sum = x < 0x1p53 ? 1 + x : x;
    if (isSpecial(sum)) {
      return special(sum);
    } else if (Math.abs(x) < 0x1p-29) {
      return x - x * x * 0.5;
    }
    double k = 0;
    double f = x;
    double lost = 0;
    boolean nearOne = false;
    if (top(x) >= (x > 0 ? 0x3FDA827A : 0x3FD2BEC4)) {
      double m = significand(sum);
      int fraction = top(m) & 0xFFFFF;
      boolean halve = fraction >= 0x6A09E;
      k = Math.getExponent(sum) + (halve ? 1 : 0);
      f = (halve ? 0.5 * m : m) - 1;
      lost = x >= 0x1p53 || k == 0 ? 0 : (sum >= 2 ? 1 - (sum - x) : x - (sum - 1)) / sum;
      nearOne = fraction == 0 || fraction > 0xFFFFC;
    }
    double half = 0.5 * f * f;
    double low = k * LN2_LOW + lost;
    double s = f / (2 + f);
    double z = s * s;
    double series = z * (C1 + z * (C2 + z * (C3 + z * (C4 + z * (C5 + z * (C6 + z * C7))))));
    double lack = nearOne ? half * (1 - 2.0 / 3 * f) - low : half - (s * (half + series) + low);
    return k * LN2_HIGH - (lack - f);
  }

  /** It can be two ulps off, which is more than {@code Math} allows. */
  static double strictLog10(double x) {
    if (isSpecial(x)) {
      return special(x);
    }
    double k = exponent(x) + (x < 1 ? 1 : 0);
    double rest = log(significand(x) * (x < 1 ? 0.5 : 1));
    return k * 0x1.9fef311f12b36p-42 + 0x1.bcb7b1526e50ep-2 * rest + k * 0x1.34413509f6p-2;
  }

  static double log10(double x) {
    if (isSpecial(x)) {
      return special(x);
    }
    Split log = log2(x);
    double factor = 0x1.34413509f79ffp-2;
    return Math.fma(log.high, factor, log.low * factor + log.high * -0x1.9dc1da994fd21p-59);
  }

  /** About 64 bits of the binary logarithm of a finite, positive number. */
  static Split log2(double x) {
    double m = significand(x);
    boolean halve = top(m) >= 0x3FFBB67A;
    boolean middle = !halve && top(m) > 0x3FF3988E;
    double k = exponent(x) + (halve ? 1 : 0);
    m *= halve ? 0.5 : 1;

    // The series is in s = (m - centre) / (m + centre).
    double centre = middle ? 1.5 : 1;
    double reciprocal = 1 / (m + centre);
    double s = (m - centre) * reciprocal;
    double high = head(s);
    double sum = Doubles.ofTop((top(m) >> 1 | 0x20000000) + (middle ? 0xC0000 : 0x80000));
    double low = reciprocal * (m - centre - high * sum - high * (m - (sum - centre)));
    double z = s * s;
    double p = 0x1.17460a91d4101p-2 + z * (0x1.d864a93c9db65p-3 + z * 0x1.a7e284a454eefp-3);
    p = 0x1.3333333333303p-1 + z * (0x1.b6db6db6fabffp-2 + z * (0x1.55555518f264dp-2 + z * p));
    double rest = z * z * p + low * (high + s);
    double factor = head(3 + high * high + rest);
    double factorLow = rest - (factor - 3 - high * high);
    Split series = Split.of(high * factor, low * factor + factorLow * s);

    // That is 3/2 of the natural logarithm of m / centre.
    double large = 0x1.ec709ep-1 * series.high;
    double small = -0x1.e2fe0145b01f5p-28 * series.high + series.low * 0x1.ec709dc3a03fdp-1;
    small += middle ? 0x1.cfdeb43cfd006p-27 : 0;
    double ofCentre = middle ? 0x1.2b8034p-1 : 0;
    double total = head(large + small + ofCentre + k);
    return new Split(total, small - (total - k - ofCentre - large));
  }
}
