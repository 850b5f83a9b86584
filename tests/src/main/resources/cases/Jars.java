package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;
import library.*;
import static library.Geometry.prime;

/** Records, enums, tables, lambdas, barriers and a superclass from another jar. */
class Jars extends Marked {
  static int twice(long v) { return 1; }

  @Kernel static void values(@Index int i, Geometry.Vector[] vectors, Geometry.Axis[] axes, float[] out) {
    vectors[i] = vectors[i].scaled(-prime(i % Geometry.SIDES));
    out[i] = axes[i].of(vectors[i]);
  }

  @Kernel static void helpers(@Index int i, int[] a, int[] out) {
    int[] own = {i, 2};
    out[i] = Geometry.sum(a, i % 9, v -> v + i) + Geometry.sum(own, 2, Marked::twice) + twice(1L);
  }

  @Case(group = 8)
  @Kernel static void barriers(WorkItem item, @Local(8) int[] shared, int[] a) { a[item.globalId(0)] = Geometry.neighbour(item, shared, a[item.globalId(0)]); }

  @Override protected int hook(int v) { return super.hook(v) * 3; }

  @Kernel void inherits(@Index int i, int[] out) { out[i] = biased(i); }

  @Case(faults = true)
  @Kernel static void faultsThere(@Index int i, int[] small, int[] out) { out[i] = prime(small[i]); }
}
