package golden;

import dev.kiln.*;

class Heat {
  @Buffer float[] now;
  @Buffer float[] next;
  private float rate;

  private float at(int i) {
    return now[Math.min(Math.max(i, 0), now.length - 1)];
  }

  @Kernel
  void step(@Index int i) {
    next[i] = at(i) + rate * (at(i - 1) - 2 * at(i) + at(i + 1));
  }
}
