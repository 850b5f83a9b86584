package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Every reduction. Floats are summed only where every order gives the same bits. */
class Reductions {
  record Best(float value, int at) {}

  record Moments(long count, double sum, byte bits) {}

  @Kernel @Reduce(Reduce.Op.SUM) static int sumWraps(@Index int i, int[] a) { return a[i]; }

  @Case(size = 70_001)
  @Kernel @Reduce(Reduce.Op.SUM) static float dot(@Index int i, float[] small, float[] smallToo) { return small[i] * smallToo[i]; }

  @Kernel @Reduce(Reduce.Op.SUM) static double plane(@Index int x, @Index int y, int w, double[] small) { return small[y * w + x] * x - y; }

  @Case(size = {5, 4, 3}, origin = {1, 2, 3})
  @Kernel @Reduce(Reduce.Op.SUM) static long volume(@Index int x, @Index int y, @Index int z) { return x + 1000L * y * y + 1000000L * z * x; }

  @Kernel @Reduce(Reduce.Op.PRODUCT) static long product(@Index int i, long[] a) { return a[i] | 1; }

  @Kernel @Reduce(Reduce.Op.PRODUCT) static float powers(@Index int i) { return i % 100 == 0 ? -2 : 1; }

  @Kernel @Reduce(Reduce.Op.MIN) static float minIsNaN(@Index int i, float[] a) { return a[i]; }

  @Kernel @Reduce(Reduce.Op.MIN) static double minIsNegativeZero(@Index int i) { return i == 700 ? -0.0 : 0.0; }

  @Kernel @Reduce(Reduce.Op.MAX) static float maxOfNegatives(@Index int i, float[] unit) { return -unit[i]; }

  @Kernel @Reduce(Reduce.Op.MAX) static long maxLong(@Index int i, int[] small) { return Long.MIN_VALUE + small[i]; }

  @Kernel @Reduce(Reduce.Op.AND) static boolean all(@Index int i, int[] small) { return small[i] < 16; }

  @Kernel @Reduce(Reduce.Op.OR) static boolean any(@Index int i, int n) { return i == n - 1; }

  @Kernel @Reduce(Reduce.Op.AND) static long common(@Index int i, int[] small) { return ~(1L << 3 * small[i]); }

  @Kernel @Reduce(Reduce.Op.OR) static int alsoWrites(@Index int i, int[] small, int[] out) {
    if (small[i] == 4) return 0;
    out[i] += i++;
    return 1 << i % 29;
  }

  @Case(size = 0)
  @Kernel @Reduce(Reduce.Op.MIN) static float ofNothing(@Index int i, float[] a) { return a[i]; }

  static Best better(Best a, Best b) { return a.value() > b.value() || a.value() == b.value() && a.at() < b.at() ? a : b; }

  static Best worst() { return new Best(Float.NEGATIVE_INFINITY, Integer.MAX_VALUE); }

  @Kernel @Reduce(combine = "better", identity = "worst") static Best argMax(@Index int i, float[] small) { return new Best(small[i], i); }

  @Case(size = 0)
  @Kernel @Reduce(combine = "better", identity = "worst") static Best argMaxOfNothing(@Index int i, float[] a) { return new Best(a[i], i); }

  static Moments both(Moments a, Moments b) { return new Moments(a.count + b.count, a.sum + b.sum, (byte) (a.bits ^ b.bits)); }

  static Moments neither() { return new Moments(0, 0, (byte) 0); }

  @Kernel @Reduce(combine = "both", identity = "neither") static Moments moments(@Index int i, byte[] a) { return new Moments(1, a[i], a[i]); }

  static int gcd(int a, int b) { while (a != 0 && b != 0) { if (a > b) a -= b; else b -= a; } return a | b; }

  static int zero() { return 0; }

  @Kernel @Reduce(combine = "gcd", identity = "zero") static int divisor(@Index int i, int[] small) { return 42 * small[i]; }

  @Case(faults = true)
  @Kernel @Reduce(Reduce.Op.SUM) static int lastItemFaults(@Index int i, int[] a) { return a[i + 1]; }

  @Case(faults = true)
  @Kernel @Reduce(Reduce.Op.OR) static boolean faultsThoughDecided(@Index int i, int[] small) { return i < 1000 || 1 / (i - 1005) > 0; }
}
