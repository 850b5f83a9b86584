package cases;

import dev.kiln.*;

/** More than the 1,024 bytes of arguments that OpenCL promises, and than the 4,096 of large GPUs. */
class ManyArguments {
  enum Side { LEFT, RIGHT }

  record Each(byte a, long b, boolean c, double d, char e, float f, short g, int h, Side side) {
    long mix() {
      long small = a + 3 * e + 5 * g + 7 * h + (c ? 11 : 0) + (side == Side.LEFT ? 13 : 0);
      return small ^ b ^ Double.doubleToLongBits(d) ^ Float.floatToIntBits(f);
    }
  }

  record Four(Each a, Each b, Each c, Each d) {
    long mix() { return ((a.mix() * 31 + b.mix()) * 31 + c.mix()) * 31 + d.mix(); }
  }

  record Sixteen(Four a, Four b, Four c, Four d) {
    long mix() { return ((a.mix() * 37 + b.mix()) * 37 + c.mix()) * 37 + d.mix(); }
  }

  @Kernel static void records(@Index int i, Sixteen a, Sixteen b, Sixteen c, Sixteen d, int[] perm, long[] out) {
    out[perm[i]] += a.mix() + 3 * b.mix() + 5 * c.mix() + 7 * d.mix() + i;
  }

  @Kernel @Reduce(Reduce.Op.SUM) static long reduced(@Index int i, Sixteen a, long[] in) {
    return in[i] * a.mix();
  }
}
