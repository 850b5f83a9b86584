package app;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.kiln.*;
import org.junit.jupiter.api.Test;

class SquaresTest {
  @Kernel
  static void fill(@Index int i, int[] out) {
    out[i] = Squares.of(i);
  }

  @Test
  void aKernelPatchedIntoTheModuleRuns() {
    assertEquals("app", getClass().getModule().getName());
    int[] out = new int[4];
    new SquaresTestLauncher(Device.select("opencl")).fill(Range.of(4), out);
    assertArrayEquals(new int[] {0, 1, 4, 9}, out);
  }
}
