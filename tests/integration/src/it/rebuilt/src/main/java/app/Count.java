package app;

import dev.kiln.Device;

/** It has no annotation. */
final class Count {
  public static void main(String[] args) {
    int[] steps = {1, 2, 3};
    System.out.println(
        "count " + Device.select("opencl").range(0, 3).map(i -> steps[i] * 10).sum());
  }
}
