package dev.kiln.runtime.math;

import static dev.kiln.runtime.math.Doubles.head;
import static dev.kiln.runtime.math.Doubles.ofTop;
import static dev.kiln.runtime.math.Doubles.top;

import dev.kiln.KernelCode;
import dev.kiln.runtime.math.Logarithms.Split;

/** Powers and roots of doubles. */
@KernelCode
final class Powers {
  private static final double INFINITY = Double.POSITIVE_INFINITY;
  private static final double LN2 = 0x1.62e42fefa39efp-1;

  private Powers() {}

  // These two are short so that a driver inlines them, and a constant 2 leaves only the product.
  static double pow(double x, double y) {
    return y == 2 ? x * x : signed(x, y, false);
  }

  static double strictPow(double x, double y) {
    return y == 2 ? x * x : signed(x, y, true);
  }

  private static double signed(double x, double y, boolean strict) {
    double size = Math.abs(x);
    boolean whole = Math.rint(y) == y;
    if (y == 0 || Math.abs(y) == 1) {
      return y == 0 ? 1 : y > 0 ? x : 1 / x;
    } else if (Double.isNaN(x) || Double.isNaN(y) || (x < 0 && x > -INFINITY && !whole)) {
      return Double.NaN;
    }
    double power;
    if (size == 1) {
      power = Double.isInfinite(y) ? Double.NaN : 1;
    } else if (size == 0 || size == INFINITY || Math.abs(y) > 0x1p64) {
      power = (size > 1) == (y > 0) ? INFINITY : 0;
    } else if (y == 0.5) {
      power = Math.sqrt(size);
    } else {
      boolean shortcut = strict && top(y) > 0x41E00000 && Math.abs(size - 1) <= 0x1p-20;
      Split log = shortcut ? log2NearOne(size - 1) : Logarithms.log2(size);
      power = exp2(head(y) * log.high(), (y - head(y)) * log.high() + y * log.low(), strict);
    }
    return whole && Math.rint(0.5 * y) != 0.5 * y ? Math.copySign(power, x) : power;
  }

  /** Its first product rounds, so that fdlibm's huge powers can be hundreds of ulps off. */
  private static Split log2NearOne(double t) {
    double lack = t * t * (0.5 - t * (1.0 / 3 - t * 0.25));
    return Split.of(0x1.715476p0 * t, t * 0x1.4ae0bf85ddf44p-26 - lack * Exponentials.PER_LN2);
  }

  private static double exp2(double high, double low, boolean strict) {
    double sum = low + high;
    if (sum > 1024 || (sum == 1024 && low + 8.008566259537294e-17 > sum - high)) {
      return INFINITY;
    } else if (sum < -1075 || (sum == -1075 && low <= sum - high)) {
      return 0;
    }
    int k = top(sum) > 0x3FE00000 ? (int) (head(sum) + Math.copySign(0.5, sum)) : 0;
    return Doubles.scale(strict ? strictRoot(Split.of(high - k, low)) : root(high - k + low), k);
  }

  /** Returns {@code 2^t} for t up to 1/2. Unlike fdlibm's, it never falls as t rises. */
  private static double root(double t) {
    double r = t * LN2;
    return Exponentials.expNearZero(r, Math.fma(t, LN2, -r) + t * 0x1.abc9e3b39803fp-56);
  }

  private static double strictRoot(Split rest) {
    double large = rest.high() * 0x1.62e43p-1;
    double small = rest.low() * LN2 + rest.high() * -0x1.05c610ca86c39p-29;
    double r = large + small;
    double lost = small - (r - large);
    double c = Exponentials.bent(r);
    return 1 - (r * c / (c - 2) - (lost + r * lost) - r);
  }

  static double cbrt(double x) {
    if (x == 0 || !Double.isFinite(x)) {
      return x;
    }
    // A third of the exponent gives 5 bits, a rational step 23, and one of Halley's the rest.
    double size = Math.abs(x);
    double t =
        ofTop(
            size < Double.MIN_NORMAL ? top(size * 0x1p54) / 3 + 696219795 : top(x) / 3 + 715094163);
    double s = 0x1.15f15f15f15f1p-1 + t * t / size * t;
    double below = s + 0x1.6a0ea0ea0ea0fp0 + -0x1.691de2532c834p-1 / s;
    t = ofTop(top(t * (0x1.6db6db6db6db7p-2 + 0x1.9b6db6db6db6ep0 / below)) + 1);
    double other = size / (t * t);
    return Math.copySign(t + t * ((other - t) / (t + t + other)), x);
  }

  static double hypot(double x, double y) {
    if (Double.isInfinite(x) || Double.isInfinite(y)) {
      return INFINITY;
    }
    double a = Math.max(Math.abs(x), Math.abs(y));
    double b = Math.min(Math.abs(x), Math.abs(y));
    if (!(b > 0) || top(a) - top(b) > 60 << 20) {
      return a + b;
    }
    int k = top(a) > 0x5F300000 ? 600 : b < Double.MIN_NORMAL ? -1022 : b < 0x1p-500 ? -600 : 0;
    // fdlibm splits subnormal sides at the tops that they had before it scaled them.
    int shift = k == -1022 ? 0 : k << 20;
    double aHead = ofTop(top(a) - shift);
    double bHead = ofTop(top(b) - shift);
    double twiceHead = ofTop(top(a) - shift + (1 << 20));
    a *= Doubles.twoTo(-k);
    b *= Doubles.twoTo(-k);
    double gap = a - b;
    double square =
        gap > b
            ? aHead * aHead + (b * b + (a - aHead) * (a + aHead))
            : twiceHead * bHead + (gap * gap + (twiceHead * (b - bHead) + (a + a - twiceHead) * b));
    return Doubles.twoTo(k) * Math.sqrt(square);
  }
}
