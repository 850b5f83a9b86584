package dev.kiln.runtime.math;

import static dev.kiln.runtime.math.Doubles.scale;
import static dev.kiln.runtime.math.Doubles.top;
import static dev.kiln.runtime.math.Doubles.twoTo;

import dev.kiln.KernelCode;

/** The exponential and hyperbolic functions of doubles. */
@KernelCode
final class Exponentials {
  /** Short enough that its product with an exponent is exact. */
  static final double LN2_HIGH = 0x1.62e42feep-1;

  static final double LN2_LOW = 0x1.a39ef35793c76p-33;
  static final double PER_LN2 = 0x1.71547652b82fep0;

  private static final double OVERFLOW = 0x1.62e42fefa39efp9;
  private static final double UNDERFLOW = -0x1.74910d52d3051p9;

  private Exponentials() {}

  static double exp(double x) {
    double count = Math.fma(x, PER_LN2, 0x1.8p52); // Rounds to a whole number, in the last bits.
    double k = count - 0x1.8p52;
    double high = Math.fma(k, -LN2_HIGH, x);
    double r = Math.fma(k, -LN2_LOW, high);
    double near = expNearZero(r, Math.fma(k, -LN2_LOW, high - r));
    double power = scale(near, (int) Double.doubleToRawLongBits(count));
    return x > OVERFLOW ? Double.POSITIVE_INFINITY : x < UNDERFLOW ? 0 : power;
  }

  /** Taylor's series, whose errors are too small to put neighbouring arguments out of order. */
  static double expNearZero(double r, double low) {
    double p = Math.fma(Math.fma(1 / 87178291200.0, r, 1 / 6227020800.0), r, 1.0 / 479001600);
    p = Math.fma(Math.fma(Math.fma(p, r, 1.0 / 39916800), r, 1.0 / 3628800), r, 1.0 / 362880);
    p = Math.fma(Math.fma(Math.fma(p, r, 1.0 / 40320), r, 1.0 / 5040), r, 1.0 / 720);
    p = Math.fma(Math.fma(Math.fma(p, r, 1.0 / 120), r, 1.0 / 24), r, 1.0 / 6);
    double sum = 1 + r;
    double small = Math.fma(r * r, r * p, Math.fma(low, sum, r - (sum - 1)));
    return sum + Math.fma(0.5 * r, r, small);
  }

  static double strictExp(double x) {
    if (x > OVERFLOW || x < UNDERFLOW) {
      return x > 0 ? Double.POSITIVE_INFINITY : 0;
    } else if (Math.abs(x) < 0x1p-28) {
      return 1 + x;
    }
    int k = doublings(x);
    double high = x - k * LN2_HIGH;
    double low = k * LN2_LOW;
    double r = high - low;
    double c = bent(r);
    return scale(1 - (low - r * c / (2 - c) - high), k);
  }

  /** The c for which {@code exp(r)} is {@code 1 + r + r * c / (2 - c)}. */
  static double bent(double r) {
    double z = r * r;
    double p = 0x1.1566aaf25de2cp-14 + z * (-0x1.bbd41c5d26bf1p-20 + z * 0x1.6376972bea4d0p-25);
    return r - z * (0x1.555555555553ep-3 + z * (-0x1.6c16c16bebd93p-9 + z * p));
  }

  /** The nearest multiple of ln 2. */
  private static int doublings(double x) {
    return top(x) > 0x3FD62E42 ? (int) (PER_LN2 * x + Math.copySign(0.5, x)) : 0;
  }

  static double expm1(double x) {
    if (x > OVERFLOW || x < -40) {
      return x > 0 ? Double.POSITIVE_INFINITY : -1;
    } else if (Math.abs(x) < 0x1p-54) {
      return x;
    }
    int k = doublings(x);
    double high = x - k * LN2_HIGH;
    double r = high - k * LN2_LOW;
    double lost = high - r - k * LN2_LOW;
    double z = r * (0.5 * r);
    double p = -0x1.4ce199eaadbb7p-14 + z * (0x1.0cfca86e65239p-18 + z * -0x1.afdb76e09c32dp-23);
    p = 1 + z * (-0x1.11111111110f4p-5 + z * (0x1.a01a019fe5585p-10 + z * p));
    double t = 3 - p * (0.5 * r);
    // exp(r) is 1 + r - lack. Each range of k takes the 1 away where that rounds least.
    double lack = r * (z * ((p - t) / (6 - r * t)) - lost) - lost - z;
    if (k == 0) {
      return r - lack;
    } else if (k == -1) {
      return 0.5 * (r - lack) - 0.5;
    } else if (k == 1) {
      return r < -0.25 ? -2 * (lack - (r + 0.5)) : 1 + 2 * (r - lack);
    } else if (k < 0 || k > 56) {
      return scale(1 - (lack - r), k) - 1;
    }
    return (k < 20 ? 1 - twoTo(-k) - (lack - r) : r - (lack + twoTo(-k)) + 1) * twoTo(k);
  }

  static double sinh(double x) {
    double size = Math.abs(x);
    if (size >= 22) {
      return Math.copySign(halfExp(size), x);
    }
    double t = expm1(size);
    double twice = size < 1 ? 2 * t - t * t / (t + 1) : t + t / (t + 1);
    return size < 0x1p-28 ? x : Math.copySign(0.5, x) * twice;
  }

  static double cosh(double x) {
    double size = Math.abs(x);
    if (top(x) < 0x3FD62E43) {
      double t = expm1(size);
      return 1 + t * t / (2 * (1 + t));
    }
    double half = halfExp(size);
    return size < 22 ? half + 0.25 / half : half;
  }

  /** It is finite a little further than the exponential itself. */
  private static double halfExp(double x) {
    boolean fits = top(x) < 0x40862E42;
    double power = strictExp(fits ? x : 0.5 * x);
    return 0.5 * power * (fits ? 1 : power);
  }

  static double tanh(double x) {
    double size = Math.abs(x);
    double t = expm1(size >= 1 ? 2 * size : -2 * size);
    double share = (size >= 1 ? 2 : -t) / (t + 2);
    return Math.copySign(size >= 1 ? 1 - share : share, x);
  }
}
