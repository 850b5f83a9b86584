package cases;

import dev.kiln.tests.differential.Case;
import dev.kiln.*;

/** Where OpenCL's floating point differs from Java's. */
class Floats {
  @Kernel static void negatedTest(@Index int i, float[] a, int[] out) { out[i] = !(a[i] < 1f) ? 1 : 0; }

  @Kernel static void casts(@Index int i, float[] a, double[] b, int[] whole, long[] wide, byte[] narrow) {
    whole[i] = (int) a[i];
    wide[i] = (long) b[i];
    narrow[i] = (byte) a[i];
  }

  @Kernel static void rounds(@Index int i, float[] a, double[] b, int[] whole, long[] wide) {
    whole[i] = Math.round(a[i]);
    wide[i] = Math.round(b[i]);
  }

  @Kernel static void extremes(@Index int i, float[] a, float[] b, float[] low, float[] high) {
    low[i] = Math.min(a[i], b[i]);
    high[i] = Math.max(a[i], b[i]);
  }

  @Kernel static void unfused(@Index int i, float[] a, float[] b, float[] plain, float[] fused) {
    plain[i] = a[i] * a[i] - b[i];
    fused[i] = Math.fma(a[i], a[i], -b[i]);
  }

  @Kernel static void quotients(@Index int i, float[] a, float[] b, float[] ratio, float[] rest) {
    ratio[i] = a[i] / b[i];
    rest[i] = a[i] % b[i];
  }

  @Kernel static void constants(@Index int i, float[] a, float[] out) {
    out[i] = a[i] > 1 ? Float.POSITIVE_INFINITY : a[i] < -1 ? Float.NaN : a[i] == 0 ? -0f : (float) (a[i] * 0.1);
  }

  @Kernel static void bitPatterns(@Index int i, float[] a, float[] b, int[] out) {
    out[i] = Float.floatToIntBits(Math.signum(a[i])) + Float.compare(a[i], b[i]) + (Float.isNaN(b[i]) ? 8 : 0);
  }

  @Case(ulps = 1)
  @Kernel static void functions(@Index int i, float[] unit, float[] sine, double[] log) {
    sine[i] = (float) Math.sin(unit[i]);
    log[i] = Math.log(unit[i] + 2.0);
  }
}
