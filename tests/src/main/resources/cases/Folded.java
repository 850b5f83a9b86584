package cases;

import dev.kiln.*;

/** Functions of constants, which the driver's compiler works out with its own library's code. */
class Folded {
  @Kernel static void nearest(@Index int i, double[] many) {
    int o = 100 * i;
    many[o++] = (float) Math.rint(3e9f);
    many[o++] = (float) Math.rint(Float.NEGATIVE_INFINITY);
    many[o++] = (float) Math.rint(Float.NaN);
    many[o++] = (float) Math.rint(-0.5f);
    many[o++] = Math.rint(3000000000.5);
    many[o++] = Math.rint(1e19);
    many[o++] = Math.rint(Double.NaN);
  }

  @Kernel static void others(@Index int i, double[] many) {
    int o = 100 * i;
    many[o++] = (float) Math.floor(3e9f) + (float) Math.ceil(-3e9f) + Math.round(3e9f);
    many[o++] = Math.floor(1e19) + Math.ceil(3000000000.5) + Math.round(-1e19);
    many[o++] = Math.floor(Double.POSITIVE_INFINITY);
    many[o++] = Math.ceil(Double.NaN);
    many[o++] = Math.floor(Double.NaN);
    many[o++] = (float) Math.floor(Float.NaN);
    many[o++] = (float) Math.ceil(Float.NaN);
    many[o++] = Math.round(Float.NaN) + Math.round(Double.POSITIVE_INFINITY);
    many[o++] = Math.round(Double.NaN);
  }
}
