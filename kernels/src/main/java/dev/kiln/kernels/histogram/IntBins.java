package dev.kiln.kernels.histogram;

import dev.kiln.KernelCode;
import dev.kiln.kernels.base.Checks;
import java.math.BigInteger;

/**
 * Bins of {@code int}. A GPU divides slowly, so {@code count / width} is held as a fixed-point
 * number. Its fraction is rounded up, by too little to carry any offset over an edge.
 *
 * @param last the greatest value that is counted
 * @param whole the whole part
 * @param upper the first 32 bits of the fraction
 * @param lower its next 32 bits
 */
record IntBins(int low, int last, int whole, int upper, int lower) {
  static IntBins of(double low, double high, int count) {
    Checks.require(
        low == Math.rint(low)
            && high == Math.rint(high)
            && -0x1p31 <= low
            && low < high
            && high <= 0x1p31,
        "The bounds are %s and %s, but must be whole numbers that rise, from -2^31 to 2^31",
        low,
        high);
    BigInteger width = BigInteger.valueOf((long) (high - low));
    BigInteger ratio =
        BigInteger.valueOf(count).shiftLeft(64).add(width).subtract(BigInteger.ONE).divide(width);
    return new IntBins(
        (int) low,
        (int) (high - 1),
        ratio.shiftRight(64).intValue(),
        ratio.shiftRight(32).intValue(),
        ratio.intValue());
  }

  /** The bin of a value, or -1. */
  @KernelCode
  int indexOf(int value) {
    long offset = Integer.toUnsignedLong(value - low);
    long carry = (offset * Integer.toUnsignedLong(lower)) >>> 32;
    int bin =
        (value - low) * whole + (int) ((offset * Integer.toUnsignedLong(upper) + carry) >>> 32);
    return value >= low && value <= last ? bin : -1;
  }
}
