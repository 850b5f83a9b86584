package dev.kiln.examples.lessons;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import dev.kiln.math.Float8;

/** {@code Float8} is a record in Java and a vector in OpenCL. Every device gives the same bits. */
@About(
    name = "eight-lanes",
    summary = "Float8 on every device of this machine",
    unit = "vectors",
    small = 77,
    normal = 500_000,
    most = 1 << 27)
public final class EightLanes implements Example {
  @Kernel
  static void smoothStep(@Index int i, float[] in, float[] out) {
    Float8 t = Float8.load(in, 8 * i).max(Float8.splat(0));
    t.mul(t).mul(t.mul(-2).add(3)).store(out, 8 * i);
  }

  @Override
  public void run(Run run) {
    int n = 8 * run.size();
    float[] in = Plain.randomFloats(n, 1);
    float[] expected = new float[n];
    run.time(
        "Parallel Java",
        () ->
            Plain.parallelFor(
                n, i -> expected[i] = in[i] < 0 ? 0 : in[i] * in[i] * (3 - 2 * in[i])));

    for (Device device : Device.all()) {
      float[] out = new float[n];
      var launcher = new EightLanesLauncher(device);
      run.time(
          "Kiln on " + device.type() + ", with copies",
          () -> launcher.smoothStep(Range.of(n / 8), in, out));
      run.check().same("values from " + device.name(), out, expected);
    }
  }
}
