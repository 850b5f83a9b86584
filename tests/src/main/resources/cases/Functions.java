package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;
import java.util.function.DoubleUnaryOperator;

/** The functions of Math and StrictMath, wherever a kernel can call them. */
class Functions {
  @Kernel static void squares(@Index int i, double[] x, float[] y, double[] wide, float[] narrow) {
    wide[i] = Math.pow(x[i], 2) - Math.pow(x[i] / 3, i < 0 ? 3 : 2);
    narrow[i] = (float) Math.pow(y[i], 2) - (float) Math.pow(y[i] / 3, i < 0 ? 3f : 2f);
  }

  @Kernel static void strictIsNeverNarrowed(@Index int i, float[] x, float[] out) {
    out[i] = (float) StrictMath.sin(x[i]) + (float) StrictMath.toRadians(x[i]) + StrictMath.abs(x[i]);
  }

  @Kernel(math = MathMode.FAST) static void strictWhenFast(@Index int i, double[] x, double[] out) {
    out[i] = StrictMath.pow(StrictMath.cosh(x[i]), StrictMath.sin(x[i]));
  }

  static double twice(DoubleUnaryOperator f, double x) { return f.applyAsDouble(f.applyAsDouble(x)); }

  @Kernel static void byReference(@Index int i, double[] x, double[] out) {
    out[i] = twice(StrictMath::atan, x[i]);
  }

  static int none() { return 0; }

  static int greater(int a, int b) { return StrictMath.log1p(a) > StrictMath.log1p(b) ? a : b; }

  @Kernel @Reduce(identity = "none", combine = "greater")
  static int inACombiner(@Index int i, int[] x) { return x[i] & 1023; }

  @Case(size = 256, group = 8)
  @Kernel(group = 8) static void acrossABarrier(WorkItem item, @Local(8) double[] shared, double[] x, double[] out) {
    shared[item.localId(0)] = StrictMath.exp(x[item.globalId(0)]);
    item.barrier();
    out[item.globalId(0)] = StrictMath.hypot(shared[7 - item.localId(0)], 1);
  }
}
