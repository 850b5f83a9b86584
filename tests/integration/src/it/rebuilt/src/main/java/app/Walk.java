package app;

import dev.kiln.*;

final class Walk {
  @Kernel
  @Reduce(Reduce.Op.SUM)
  static int depths(@Index int i) {
    return Zone.depth(i);
  }

  public static void main(String[] args) {
    System.out.println("sum " + new WalkLauncher(Device.select("opencl")).depths(Range.of(4)));
  }
}
