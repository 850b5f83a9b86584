package app;

import dev.kiln.*;

final class Check {
  @Kernel
  @Reduce(Reduce.Op.SUM)
  static int total(@Index int i) {
    return Cubes.of(i);
  }

  public static void main(String[] args) {
    System.out.println("total " + new CheckLauncher(Device.select("opencl")).total(Range.of(5)));
  }
}
