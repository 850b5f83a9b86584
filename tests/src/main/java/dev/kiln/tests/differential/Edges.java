package dev.kiln.tests.differential;

import java.util.Arrays;

/**
 * The values at which arithmetic tends to go wrong. Each kind of test takes as many from the start
 * of a table as it can afford, so a new value goes at the end.
 */
public enum Edges {
  /** Their number and order are part of what a seed means, which tests and docs rely on. */
  PROGRAMS(17),
  /** An array of a case with groups has 384 elements, and must hold every pair. */
  CASES(19),
  /** All of them. */
  BUILT_INS(Integer.MAX_VALUE);

  private static final long[] WHOLE = {
    0,
    1,
    -1,
    2,
    31,
    32,
    64,
    127,
    -128,
    255,
    65535,
    -32768,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 32,
    Long.MAX_VALUE,
    Long.MIN_VALUE,
    -7,
    65,
    -2,
    3,
    63,
    1100,
    -1100,
    46341
  };
  private static final double[] REAL = {
    0,
    -0.0,
    1,
    -1,
    0.5,
    -2.5,
    0.49999997f,
    0x1p31,
    -3e9,
    0x1p63,
    Float.MIN_VALUE,
    Float.MAX_VALUE,
    Double.MIN_VALUE,
    8388609,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    -0.5,
    1e22,
    1.5,
    2,
    3,
    10,
    0.49999999999999994,
    4503599627370497.0,
    Float.MIN_NORMAL,
    Double.MIN_NORMAL,
    Double.MAX_VALUE
  };

  private final int most;

  Edges(int most) {
    this.most = most;
  }

  /** The values for integer types, which narrow them. */
  public long[] whole() {
    return Arrays.copyOf(WHOLE, Math.min(most, WHOLE.length));
  }

  /** The values for floating-point types. */
  public double[] real() {
    return Arrays.copyOf(REAL, Math.min(most, REAL.length));
  }
}
