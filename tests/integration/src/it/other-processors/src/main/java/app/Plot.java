package app;

import dev.kiln.*;
import java.util.Arrays;

@generator.Generate
@lombok.AllArgsConstructor
final class Plot {
  @lombok.Getter private final int base;

  @Kernel
  void draw(@Index int x, Line line, int[] y) {
    y[x] = getBase() + line.at(x);
  }

  public static void main(String[] args) {
    Device device = Device.select("opencl");
    int[] y = new int[3];
    new PlotLauncher(device, new Plot(10)).draw(Range.of(3), new Line(2), y);
    new OnesLauncher(device).add(Range.of(3), y);
    System.out.println(Arrays.toString(y));
  }
}
