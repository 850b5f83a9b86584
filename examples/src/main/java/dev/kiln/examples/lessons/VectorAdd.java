package dev.kiln.examples.lessons;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import java.util.Arrays;

/**
 * A range can have any length: Kiln pads it to whole groups and guards the kernel. With so little
 * work for each element, the copies take nearly all of a GPU's time.
 */
@About(
    name = "vector-add",
    summary = "Float and double, at an odd length",
    unit = "elements",
    small = 1001,
    normal = 4_000_001)
public final class VectorAdd implements Example {
  @Kernel
  static void addFloats(@Index int i, float[] a, float[] b, float[] sum) {
    sum[i] = a[i] + b[i];
  }

  @Kernel
  static void addDoubles(@Index int i, double[] a, double[] b, double[] sum) {
    sum[i] = a[i] + b[i];
  }

  @Override
  public void run(Run run) {
    int n = run.size();
    var launcher = new VectorAddLauncher(run.device());

    float[] a = Plain.randomFloats(n, 1);
    float[] b = Plain.randomFloats(n, 2);
    float[] floats = new float[n];
    run.time("Kiln, float, with copies", () -> launcher.addFloats(Range.of(n), a, b, floats));
    float[] javaFloats = new float[n];
    run.time("Parallel Java, float", () -> Plain.parallelFor(n, i -> javaFloats[i] = a[i] + b[i]));
    run.check().same("floats", floats, javaFloats);

    double[] x = Plain.randomDoubles(n, 3);
    double[] y = Plain.randomDoubles(n, 4);
    double[] doubles = new double[n];
    run.time("Kiln, double, with copies", () -> launcher.addDoubles(Range.of(n), x, y, doubles));
    double[] javaDoubles = new double[n];
    run.time("Parallel Java, double", () -> Arrays.parallelSetAll(javaDoubles, i -> x[i] + y[i]));
    run.check().same("doubles", doubles, javaDoubles);
  }
}
