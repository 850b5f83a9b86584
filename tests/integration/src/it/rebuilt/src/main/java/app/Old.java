package app;

import dev.kiln.*;

final class Old {
  @Kernel
  static void clear(@Index int i, int[] out) {
    out[i] = 0;
  }
}
