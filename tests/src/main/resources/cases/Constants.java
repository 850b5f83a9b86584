package cases;

import dev.kiln.*;

/** Expressions that javac folds, and conditions that decide what is reachable or assigned. */
class Constants {
  static final boolean DEBUG = false;
  static final int SIZE = 2 * Limits.HALF + 1;
  static final long BIG = 1L << 63;
  static final byte SMALL = (byte) 200;
  static final float THIRD = 1f / 3;
  static final double NOT_A_NUMBER = 0.0 / 0;
  static final int COMPUTED = Integer.parseInt("41");
  static final long[] POWERS = {1, 1L << 20, 1L << 40};
  static final boolean[] FLAGS = {true, false, true};
  static final float[][] KERNEL = {{1, 2, 1}, {2, 4}, {}};
  static final char[] DIGITS = "0123456789abcdef".toCharArray();
  static final double LATE;

  static { LATE = Math.cbrt(COMPUTED); }

  interface Limits { int HALF = 2; short[] STEPS = {-3, 300}; }

  @Kernel static void integers(@Index int i, long[] many) {
    int o = 100 * i;
    many[o++] = Integer.MAX_VALUE + 1;
    many[o++] = -2147483648 / -1 + Integer.MIN_VALUE % -1;
    many[o++] = -9223372036854775808L / -1 + i;
    many[o++] = (1 << 33) + (1L << 65) + (1 << -1) + (-1 >>> 33L) + (-8 >> 65);
    many[o++] = 0x80000000 + 0xFFFFFFFFL + 0777 + 0b1010_1010 + 1_000;
    many[o++] = (byte) 300 + (char) -1 + (short) 70000 + SMALL + (SMALL >>> 4);
    many[o++] = (int) 1e20 + (long) (int) Float.NaN + (char) -5.5 + (byte) 1e9f + (long) -1e30;
    many[o++] = 'a' + 'b' * '\n' - '\u00e9' + '\\' + '\177';
    many[o++] = -7 / 2 * 100 + -7 % 2 * 10 + 7 % -2;
    many[o++] = BIG - i;
    many[o++] = -BIG >> i;
    many[o++] = i - -2147483648;
    many[o++] = i * 0x7FFFFFFF * 2L;
    many[o++] = Long.BYTES + Integer.SIZE + Character.MAX_VALUE + Byte.MIN_VALUE + Double.MAX_EXPONENT;
    final int side = SIZE - 2;
    final var area = side * side;
    many[o++] = new int[area + (DEBUG ? 1 : 2)].length;
    many[o++] = NOT_A_NUMBER != NOT_A_NUMBER && 0.0 == -0.0 && !(1 < NOT_A_NUMBER) && 16777217 == 16777216f ? 1 : 0;
  }

  @Kernel static void reals(@Index int i, double[] a, float[] b, double[] many) {
    int o = 100 * i;
    many[o++] = THIRD;
    many[o++] = 0.1f + 0.2f;
    many[o++] = 0.1 + 0.2f;
    many[o++] = 1 / -0.0;
    many[o++] = -0.0 + 0;
    many[o++] = Double.MIN_VALUE + Float.MIN_VALUE * 0.5f;
    many[o++] = 0x1.fffffep127f * 2 + 0x.8p1;
    many[o++] = 5.5 % -2 + 1e308 % 3 + -0f % 1;
    many[o++] = (float) 9007199791611905L;
    many[o++] = Math.PI * Math.E + 1e-320;
    many[o++] = a[i] + 0.0;
    many[o++] = a[i] * 0;
    many[o++] = a[i] - a[i];
    many[o++] = 0 - b[i];
    many[o++] = b[i] / 3;
    many[o++] = b[i] + 1e10f - 1e10f;
    many[o++] = b[i] * 0.1f * 10;
    many[o++] = b[i] == b[i] ? 1 : 0;
  }

  private static int spins(int v) { while (true) { if (v++ % 4 == 0) return v; } }

  private static int spinsOnAConstant(int v) { do { if (v++ % 5 == 0) return v; } while (SIZE > 0); }

  @Kernel static void conditions(@Index int i, int[] small, int[] many) {
    int o = 100 * i, v, unset;
    if (DEBUG) many[-1] = 1 / 0;
    if (!DEBUG) v = 1;
    many[o++] = v;
    if (false) many[o++] = unset;
    if (DEBUG && unset > 0) return;
    many[o++] = true || small[-1] > 0 ? spins(i) : 1 / 0;
    many[o++] = DEBUG ? unset : spinsOnAConstant(i);
    int set;
    for (; 1 < 2; ) { set = small[i]; break; }
    many[o++] = set;
    if (small[i] == 99) many[o++] = 1 % 0;
    switch (SIZE) { case 4: v = 4; case 5: v += 5; case 6: v += 6; }
    many[o++] = v;
    if (true) return;
    many[o] = 9;
  }

  @Kernel static void tables(@Index int i, int[] small, double[] many) {
    int o = 100 * i, s = small[i];
    many[o++] = COMPUTED * LATE;
    many[o++] = FLAGS[s % 3] ? POWERS[s % POWERS.length] : Limits.STEPS[s & 1];
    many[o++] = DIGITS[s];
    for (float[] row : KERNEL) for (float weight : row) many[o++] = weight * s + row.length;
  }
}
