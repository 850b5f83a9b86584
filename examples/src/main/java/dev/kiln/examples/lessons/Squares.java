package dev.kiln.examples.lessons;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;

/**
 * A typed launcher for hand-written OpenCL C. The build checks that the two signatures match. The
 * file is a resource of this package.
 */
@About(
    name = "squares",
    summary = "A kernel from a .cl file",
    unit = "elements",
    small = 1001,
    normal = 4_000_000)
public final class Squares implements Example {
  /** Only JTP runs this body. */
  @Kernel(source = "square.cl")
  static void square(@Index int i, int count, float[] in, float[] out) {
    if (i < count) {
      out[i] = in[i] * in[i];
    }
  }

  @Override
  public void run(Run run) {
    int n = run.size();
    float[] in = Plain.randomFloats(n, 1);
    float[] out = new float[n];
    if (run.device().type() == Device.Type.JTP) {
      run.say("JTP cannot run OpenCL C, so it runs the kernel's Java twin.");
    }

    var launcher = new SquaresLauncher(run.device());
    run.time("Kiln, with copies", () -> launcher.square(Range.of(n), n, in, out));

    float[] expected = new float[n];
    run.time(
        "Parallel Java", () -> Plain.parallelFor(n, i -> expected[i] = (float) Math.pow(in[i], 2)));
    run.check().same("squares", out, expected);
  }
}
