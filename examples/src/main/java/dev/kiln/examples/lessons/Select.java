package dev.kiln.examples.lessons;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import dev.kiln.math.Float4;
import dev.kiln.math.FloatMath;

/** {@code select} chooses whole lanes by a mask, and {@code bitselect} single bits. */
@About(
    name = "select",
    summary = "Choosing lanes and bits without a branch",
    unit = "vectors",
    small = 101,
    normal = 1_000_000,
    most = 1 << 28)
public final class Select implements Example {
  private static final int SIGN_BIT = 0x8000_0000;

  @Kernel
  static void larger(@Index int i, float[] a, float[] b, float[] out) {
    Float4 x = Float4.load(a, 4 * i);
    Float4 y = Float4.load(b, 4 * i);
    Float4.select(x.gt(y), x, y).store(out, 4 * i);
  }

  @Kernel
  static void takeSign(@Index int i, float[] signs, float[] values) {
    values[i] = FloatMath.bitselect(SIGN_BIT, signs[i], values[i]);
  }

  @Override
  public void run(Run run) {
    int n = 4 * run.size();
    float[] a = Plain.randomFloats(n, 1);
    float[] b = Plain.randomFloats(n, 2);
    float[] out = new float[n];

    var launcher = new SelectLauncher(run.device());
    run.time(
        "Kiln, with copies",
        () -> {
          launcher.larger(Range.of(n / 4), a, b, out);
          launcher.takeSign(Range.of(n), a, out);
        });

    float[] expected = new float[n];
    run.time(
        "Parallel Java",
        () -> Plain.parallelFor(n, i -> expected[i] = Math.copySign(Math.max(a[i], b[i]), a[i])));
    run.check().same("the larger values, with the first one's sign", out, expected);
  }
}
