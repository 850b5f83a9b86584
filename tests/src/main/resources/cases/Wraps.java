package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Tests of the index that a CPU's driver would like to turn into the bounds of a group's loop. */
class Wraps {
  @Case(size = 1009)
  @Kernel static void sum(@Index int i, int k, int[] blank) {
    if (Integer.MAX_VALUE - 500 + i < k) blank[i] = 1;
  }

  @Case(size = 1009)
  @Kernel static void difference(@Index int i, int k, int[] blank) {
    if (Integer.MIN_VALUE + 500 - i > k) blank[i] = 1;
  }

  @Case(size = 1009)
  @Kernel static void ofAnArgument(@Index int i, int k, int[] blank) {
    if (i + (Integer.MAX_VALUE - 100 * k) >= k) return;
    blank[i] = i / k;
  }

  @Case(size = 1009)
  @Kernel static void ofLongs(@Index int i, int k, int[] blank) {
    if (Long.MAX_VALUE - 500 + i < k) blank[i] = 1;
  }

  @Case(size = {40, 30})
  @Kernel static void secondDimension(@Index int x, @Index int y, int w, int k, int[] blank) {
    if (Integer.MAX_VALUE - 10 + y < k) blank[y * w + x] = 1;
  }

  @Case(size = 1024, group = 64)
  @Kernel static void inGroups(WorkItem item, int k, int[] blank) {
    if (Integer.MAX_VALUE - 500 + item.globalId(0) < k) blank[item.globalId(0)] = 1;
  }

  @Case(size = 1024, group = 64)
  @Kernel static void localId(WorkItem item, int k, int[] blank) {
    if (Integer.MAX_VALUE - 20 + item.localId(0) < k) blank[item.globalId(0)] = 1;
  }
}
