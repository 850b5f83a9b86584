package app;

import dev.kiln.*;
import dev.kiln.kernels.Fft;
import dev.kiln.kernels.FftShape;
import dev.kiln.math.Float4;
import java.util.Arrays;
import java.util.List;
import shapes.Maps;
import shapes.MapsLauncher;
import shapes.MirrorLauncher;
import shapes.Weights;
import shapes.Weights.Pair;
import shapes.closed.Secrets;

final class Main {
  @Buffer private final int[] out = new int[4];
  private int bias = 100;

  @Kernel
  void weigh(@Index int i, Pair[] pairs) {
    out[i] = Weights.weigh(pairs[i], i) + (int) Float4.splat(bias).sum();
  }

  @Kernel
  void peek(@Index int i) {
    out[i] = Secrets.get(i);
  }

  @Kernel(source = "negate.cl")
  static void negate(@Index int i, int[] values) {
    values[i] *= -1;
  }

  private void loop(Device device) {
    int[] odd = device.range(0, 6).filter(i -> i % 2 == 1).map(i -> i + bias).toArray();
    var maps = new MapsLauncher(device);
    maps.map(Range.of(3), Maps.DOUBLED, odd);
    maps.map(Range.of(1), value -> value - bias, odd);
    System.out.println("looped " + device.range(0, 3).mapToDouble(i -> odd[i]).sum());
  }

  public static void main(String[] args) {
    for (Device device : List.of(Device.select("opencl"), Device.jtp())) {
      var main = new Main();
      var launcher = new MainLauncher(device, main);
      try {
        launcher.peek(Range.of(1));
        System.out.println("peeked " + main.out[0]);
      } catch (KilnException e) {
        System.out.println(e.getMessage());
      }
      Pair[] pairs = new Pair[4];
      Arrays.setAll(pairs, i -> new Pair(i, 10));
      launcher.weigh(Range.of(4), pairs);
      new MirrorLauncher(device).reverse(Range.of(4), main.out);
      launcher.negate(Range.of(1), main.out);
      System.out.println("weighed " + Arrays.toString(main.out));

      main.loop(device);

      try (Fft<float[]> fft = Fft.ofFloat(device)) {
        float[] spectrum = new float[8];
        fft.forward(FftShape.of(4), new float[] {1, 0, 2, 0, 3, 0, 4, 0}, spectrum);
        System.out.println("spectrum " + spectrum[0] + " " + spectrum[4]);
      }
    }
  }
}
