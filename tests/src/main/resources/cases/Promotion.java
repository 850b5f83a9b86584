package cases;

import dev.kiln.*;

/** Which type an operation happens in. */
class Promotion {
  static int kind(byte v) { return 1; }
  static int kind(short v) { return 2; }
  static int kind(char v) { return 3; }
  static int kind(int v) { return 4; }
  static int kind(long v) { return 5; }
  static int kind(float v) { return 6; }
  static int kind(double v) { return 7; }

  static final boolean DEBUG = false;

  @Kernel static void conditionals(@Index int i, boolean[] z, byte[] b, char[] c, short[] s, int[] a, long[] l, float[] f, double[] many) {
    int o = 100 * i;
    boolean t = z[i];
    many[o++] = t ? a[i] : f[i];
    many[o++] = t ? l[i] : f[i];
    many[o++] = t ? b[i] : c[i];
    many[o++] = t ? a[i] : l[i];
    many[o++] = (t ? 1 : 2.0) / 4;
    many[o++] = (t ? a[i] : 0L) << 33;
    many[o++] = t ? (i > 9 ? a[i] : 1f) : 0.1;
    many[o++] = true ? a[i] : 0f;
    many[o++] = DEBUG && t ? 1f : l[i];
    many[o++] = t && DEBUG ? 1f : l[i];
    many[o++] = !(DEBUG && t) ? l[i] : 1f;
    many[o++] = (!(DEBUG && t)) ? l[i] : 1f;
    many[o++] = (!Promotion.DEBUG || t) && -1 < +'a' ? l[i] : 1f;
    many[o++] = (DEBUG && t) == false ? l[i] : 1f;
    many[o++] = (int) 1.5 > ~0L >>> 63 ? 1f : l[i];
    many[o++] = (DEBUG ? t : true) ? l[i] : 1f;
    many[o++] = (DEBUG ? i : 1) > 0 ? l[i] : 1f;
    many[o++] = (DEBUG ? 0 : 1) > 0 ? l[i] : 1f;
    many[o++] = DEBUG ? 0f : t ? l[i] : 1f;
    many[o++] = (DEBUG ? 0f : t ? l[i] : 1f) * 1.0;
    many[o++] = (DEBUG ? 0f : t ? a[i] : 1f) == (double) a[i] ? 1 : 0;
    many[o++] = kind(t ? b[i] : s[i]) + 10 * kind(t ? c[i] : 0) + 100 * kind(t ? c[i] : i) + 1000 * kind(t ? b[i] : 200);
    many[o++] = kind(+b[i]) + 10 * kind(b[i] << 1L) + 100 * kind(c[i]++) + 1000 * kind(s[i] += 1.5);
  }

  @Kernel static void compounds(@Index int i, int[] a, float[] f, long[] l, double[] d, long[] many) {
    int o = 100 * i;
    byte b = (byte) a[i];
    char c = (char) a[i];
    short s = (short) a[i];
    int v = a[i];
    long w = l[i];
    many[o++] = b >>>= 2;
    many[o++] = b += f[i];
    many[o++] = c -= d[i];
    many[o++] = c *= c;
    many[o++] = c >>= l[i];
    many[o++] = s /= -1;
    many[o++] = s <<= 17;
    many[o++] = v += 0f;
    many[o++] = v *= 0.75;
    many[o++] = v /= l[i] | 1;
    many[o++] = v %= f[i];
    many[o++] = w -= 1f;
    many[o++] = w >>>= b;
    many[o++] = w ^= a[i];
    b = 127;
    c = 0;
    many[o++] = ++b * 100000 + --c;
    many[o++] = w = v = s = b = (byte) l[i];
  }

  private static double widened(long v) { return v; }

  private static float rounded(long v) { return v; }

  @Kernel static void conversions(@Index int i, long[] l, double[] d, int[] a, float[] f, double[] many, long[] manyWhole) {
    int o = 100 * i, p = o;
    many[o++] = rounded(l[i]);
    many[o++] = widened(a[i]) + widened((char) a[i]);
    many[o++] = (float) d[i];
    many[o++] = (float) (double) l[i];
    many[o++] = (float) ((double) f[i] * f[i] + f[i]);
    many[o++] = a[i] / 2 * 2f;
    many[o++] = d[i]++ + ++f[i];
    many[o++] = d[i] % a[i];
    manyWhole[p++] = (char) d[i];
    manyWhole[p++] = (short) f[i];
    manyWhole[p++] = (long) f[i];
    manyWhole[p++] = (int) d[i];
    manyWhole[p++] = (char) (byte) a[i];
    manyWhole[p++] = (char) a[i] * (char) l[i];
    manyWhole[p++] = -(char) a[i] >>> 1;
    manyWhole[p++] = (l[i] == f[i] ? 1 : 0) + (a[i] < (char) l[i] ? 2 : 0) + ((byte) a[i] == (char) a[i] ? 4 : 0);
    manyWhole[p++] = a[i] == 0 ? 0 : l[i] / a[i] ^ l[i] % a[i];
  }

  @Kernel static void roundsOnce(@Index int i, float[] out) { out[i] = (1L << 60) + (1L << 36) + i % 3 - 1; }

  @Kernel static void scalars(@Index int i, boolean z, byte b, char c, short s, int a, long l, float f, double d, double[] many) {
    double[] all = {z ? 1 : 0, b, c, s, a, l, f, d};
    for (int k = 0; k < all.length; k++) many[100 * i + k] = all[k];
  }

  @Kernel static void booleans(@Index int i, boolean[] p, boolean[] q, int[] a, boolean[] many) {
    int o = 100 * i;
    boolean masked = (a[i] & 256) != 0;
    many[o++] = p[i] == masked;
    many[o++] = p[i] ^ q[i] & !masked | p[i] != q[i];
    many[o++] = Float.isNaN(a[i] / 0f) == p[i];
    many[o++] = Double.isInfinite(a[i] / 0.0) & q[i];
    q[i] ^= true;
  }
}
