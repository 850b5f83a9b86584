package dev.kiln.runtime.math;

import static dev.kiln.runtime.math.Doubles.head;
import static dev.kiln.runtime.math.Doubles.top;

import dev.kiln.KernelCode;

/** The inverse trigonometric functions of doubles. */
@KernelCode
final class Arcs {
  private static final double RIGHT = Math.PI / 2;

  /** What {@link #RIGHT} lacks of π/2. */
  private static final double RIGHT_LOW = 0x1.1a62633145c07p-54;

  private Arcs() {}

  static double asin(double x) {
    double size = Math.abs(x);
    if (size < 0.5) {
      return x + x * sineExcess(x * x);
    }
    double z = (1 - size) * 0.5;
    double root = Math.sqrt(z);
    double excess = sineExcess(z);
    if (top(x) >= 0x3FEF3333) {
      return Math.copySign(RIGHT - (2 * (root + root * excess) - RIGHT_LOW), x);
    }
    double small = 2 * root * excess - (RIGHT_LOW - 2 * rootRest(z, root));
    return Math.copySign(RIGHT / 2 - (small - (RIGHT / 2 - 2 * head(root))), x);
  }

  static double acos(double x) {
    if (Math.abs(x) < 0.5) {
      return RIGHT - (x - (RIGHT_LOW - x * sineExcess(x * x)));
    }
    double z = (1 - Math.abs(x)) * 0.5;
    double root = Math.sqrt(z);
    double excess = sineExcess(z) * root;
    if (x < 0) {
      return Math.PI - 2 * (root + (excess - RIGHT_LOW));
    }
    return x == 1 ? 0 : 2 * (head(root) + (excess + rootRest(z, root)));
  }

  /** Returns {@code asin(x) / x - 1} from the square of x. */
  private static double sineExcess(double z) {
    double p = -0x1.48228b5688f3bp-5 + z * (0x1.9efe07501b288p-11 + z * 0x1.23de10dfdf709p-15);
    p = 0x1.5555555555555p-3 + z * (-0x1.4d61203eb6f7dp-2 + z * (0x1.9c1550e884455p-3 + z * p));
    double q = 0x1.02ae59c598ac8p1 + z * (-0x1.6066c1b8d0159p-1 + z * 0x1.3b8c5b12e9282p-4);
    return z * p / (1 + z * (-0x1.33a271c8a2d4bp1 + z * q));
  }

  /** What the head of a square root lacks. */
  private static double rootRest(double square, double root) {
    return (square - head(root) * head(root)) / (root + head(root));
  }

  static double atan(double x) {
    double size = Math.abs(x);
    double angle;
    if (size < 0.4375) {
      angle = size - tangentLack(size);
    } else if (size < 0.6875) {
      angle = beyond(0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56, (2 * size - 1) / (2 + size));
    } else if (size < 1.1875) {
      angle = beyond(RIGHT / 2, RIGHT_LOW / 2, (size - 1) / (size + 1));
    } else if (size < 2.4375) {
      angle = beyond(0x1.f730bd281f69bp-1, 0x1.007887af0cbbdp-56, (size - 1.5) / (1 + 1.5 * size));
    } else {
      angle = beyond(RIGHT, RIGHT_LOW, -1 / size);
    }
    return Math.copySign(angle, x);
  }

  /** Adds to a known angle the one that has this tangent. */
  private static double beyond(double high, double low, double tangent) {
    return high - (tangentLack(tangent) - low - tangent);
  }

  /** Returns {@code x - atan(x)}. */
  private static double tangentLack(double x) {
    double z = x * x;
    double w = z * z;
    double p = 0x1.10d66a0d03d51p-4 + w * (0x1.97b4b24760debp-5 + w * 0x1.0ad3ae322da11p-6);
    p = 0x1.555555555550dp-2 + w * (0x1.24924920083ffp-3 + w * (0x1.745cdc54c206ep-4 + w * p));
    double q = -0x1.3b0f2af749a6dp-4 + w * (-0x1.dde2d52defd9ap-5 + w * -0x1.2b4442c6a6c2fp-5);
    q = -0x1.999999998ebc4p-3 + w * (-0x1.c71c6fe231671p-4 + w * q);
    return x * (z * p + w * q);
  }

  static double atan2(double y, double x) {
    if (Double.isNaN(x) || Double.isNaN(y)) {
      return Double.NaN;
    } else if (y != 0 && (x == 0 || (Double.isInfinite(y) && Double.isFinite(x)))) {
      return Math.copySign(RIGHT, y);
    }
    double angle = atan(y == 0 ? 0 : Double.isInfinite(y) ? 1 : Math.abs(y / x));
    boolean left = Double.doubleToRawLongBits(x) < 0;
    return Math.copySign(left ? Math.PI - (angle - 2 * RIGHT_LOW) : angle, y);
  }
}
