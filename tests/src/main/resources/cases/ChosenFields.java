package cases;

import dev.kiln.*;

/** An array variable that can be a field which the kernel has not yet named. */
class ChosenFields {
  @Buffer int[] first = {1, 2, 3};
  @Buffer int[] second = {40, 50, 60};
  @Buffer int[] third = {700, 800, 900};

  @Kernel void laterField(@Index int i, int[] small, int[] out) {
    int[] chosen = first;
    if (small[i] < chosen.length) {
      if (i % 2 == 0) chosen = second;
      out[i] = chosen[small[i]] + third[i % 3];
    }
  }
}
