package dev.kiln.examples.lessons;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/**
 * Not every device has {@code double} in hardware. Kiln then emulates it, which is slow, so a class
 * can hold kernels of both kinds. The sum of 1 / k^2 has a known value to compare with.
 */
@About(
    name = "precision",
    summary = "Float or double, by what the device supports",
    unit = "terms",
    small = 5000,
    normal = 50_000_000)
public final class Precision implements Example {
  @Option(names = "--float", description = "Takes the way of a device without double precision.")
  boolean floatOnly;

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static double inDouble(@Index int i) {
    double k = i + 1;
    return 1 / (k * k);
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static float inFloat(@Index int i) {
    float k = i + 1;
    return 1 / (k * k);
  }

  @Override
  public void run(Run run) {
    int n = run.size();
    var launcher = new PrecisionLauncher(run.device());
    boolean useDouble = run.device().supportsDouble() && !floatOnly;
    double sum =
        useDouble
            ? run.time("Kiln, double", () -> launcher.inDouble(Range.of(n)))
            : run.time("Kiln, float", () -> launcher.inFloat(Range.of(n)));
    run.say("The sum is " + sum + "; it tends to pi^2 / 6 = " + Math.PI * Math.PI / 6);

    double expected =
        run.time(
            "Parallel Java, double",
            () -> IntStream.rangeClosed(1, n).parallel().mapToDouble(k -> 1.0 / k / k).sum());
    run.check().atMost("error of the sum", Math.abs(sum - expected), useDouble ? 1e-10 : 1e-3);
  }
}
