package dev.kiln.kernels.random;

import dev.kiln.KernelCode;
import dev.kiln.kernels.math.Octant;
import dev.kiln.math.Double2;
import dev.kiln.math.Double4;
import dev.kiln.math.Float4;
import dev.kiln.math.Philox;

/** The blocks of a seed's sequences, which are stream 0 of {@link Philox}. */
@KernelCode
final class Draws {
  private static final double LN_2 = 0.6931471805599453;
  private static final long SQRT_HALF_BITS = 0x3FE6A09E667F3BCDL;

  private Draws() {}

  static Float4 uniformFloats(long seed, long block) {
    return Philox.uniform(seed, 0, block);
  }

  static Float4 normalFloats(long seed, long block) {
    return Philox.normal(seed, 0, block);
  }

  static Double4 uniformDoubles(long seed, long block) {
    return Double4.of(
        Philox.uniformDouble(seed, 0, 2 * block), Philox.uniformDouble(seed, 0, 2 * block + 1));
  }

  static Double4 normalDoubles(long seed, long block) {
    Double4 uniform = uniformDoubles(seed, block);
    return Double4.of(boxMuller(uniform.low()), boxMuller(uniform.high()));
  }

  /** A device's own logarithm and sine would differ in their last bits from another's. */
  private static Double2 boxMuller(Double2 uniform) {
    double radius = Math.sqrt(-2 * log(1 - uniform.x()));
    int quarter = (int) (4 * uniform.y() + 0.5);
    Double2 point = Octant.point(4 * uniform.y() - quarter);
    Double2 turned = (quarter & 1) == 0 ? point : new Double2(-point.y(), point.x());
    return turned.mul((quarter & 2) == 0 ? radius : -radius);
  }

  /** With {@code value = m 2^e} and m near 1, {@code log m = 2 artanh((m - 1) / (m + 1))}. */
  private static double log(double value) {
    long bits = Double.doubleToRawLongBits(value);
    long exponent = (bits - SQRT_HALF_BITS) >> 52;
    double m = Double.longBitsToDouble(bits - (exponent << 52));
    double s = (m - 1) / (m + 1);
    double q = s * s;
    double tail = 1.0 / 11 + q * (1.0 / 13 + q * (1.0 / 15 + q * (1.0 / 17 + q * (1.0 / 19))));
    double series = 1 + q * (1.0 / 3 + q * (1.0 / 5 + q * (1.0 / 7 + q * (1.0 / 9 + q * tail))));
    return (int) exponent * LN_2 + 2 * s * series;
  }
}
