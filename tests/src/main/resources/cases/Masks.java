package cases;

import dev.kiln.*;

/** A choice between a value and its merge with another, which AVX-512 does in one instruction. */
class Masks {
  @Kernel static void first(@Index int i, int[] a, int[] b, int[] small, int[] blank) {
    int x = a[i], y = b[i];
    blank[i] = small[i] < 8 ? x : (y & 0x7fffff00) | (x & ~0x7fffff00);
  }

  @Kernel static void second(@Index int i, int[] a, int[] b, int[] small, int[] blank) {
    int x = a[i], y = b[i];
    blank[i] = small[i] < 8 ? y : (y & 0x7fffff00) | (x & ~0x7fffff00);
  }

  @Kernel static void byXor(@Index int i, int[] a, int[] b, int[] small, int[] blank) {
    int x = a[i], y = b[i];
    blank[i] = small[i] < 8 ? x ^ ((x ^ y) & 0x3ff0) : x;
  }

  @Kernel static void firstLong(@Index int i, long[] a, long[] b, int[] small, long[] blank) {
    long x = a[i], y = b[i];
    blank[i] = small[i] < 8 ? x : (y & Long.MAX_VALUE) | (x & Long.MIN_VALUE);
  }

  @Kernel static void secondLong(@Index int i, long[] a, long[] b, int[] small, long[] blank) {
    long x = a[i], y = b[i];
    blank[i] = small[i] < 8 ? y : (y & Long.MAX_VALUE) | (x & Long.MIN_VALUE);
  }

  @Kernel static void sign(@Index int i, float[] a, float[] b, int[] small, float[] blank) {
    float x = a[i], y = b[i];
    blank[i] = small[i] < 8 || x != x ? x : Math.copySign(y, x);
  }

  @Kernel static void magnitude(@Index int i, float[] a, float[] b, int[] small, float[] blank) {
    float x = a[i], y = b[i];
    blank[i] = small[i] < 8 || x != x ? y : Math.copySign(y, x);
  }

  @Kernel static void doubleSign(@Index int i, double[] a, double[] b, int[] small, double[] blank) {
    double x = a[i], y = b[i];
    blank[i] = small[i] < 8 || x != x ? x : Math.copySign(y, x);
  }

  @Kernel static void inSteps(@Index int i, int[] a, int[] b, int[] small, int[] blank) {
    int x = a[i], differing = (x ^ b[i]) & 0x3ff0;
    if (small[i] < 8) x ^= differing;
    blank[i] = x;
  }

  @Kernel static void bySum(@Index int i, int[] a, int[] b, int[] small, int[] blank) {
    int x = a[i], y = b[i];
    blank[i] = small[i] < 8 ? (x >>> 8 << 8) + (y & 255) : x;
  }

  @Kernel static void inLoop(@Index int i, int[] wideA, int[] wideB, int[] many) {
    for (int n = 0; n < 16; n++) {
      int x = wideA[16 * i + n], y = wideB[16 * i + n];
      many[100 * i + n] = x < y ? x : (y & 0x7fffff00) | (x & ~0x7fffff00);
    }
  }
}
