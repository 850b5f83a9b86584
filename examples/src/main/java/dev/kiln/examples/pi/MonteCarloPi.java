package dev.kiln.examples.pi;

import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import java.util.stream.IntStream;
import org.apache.commons.math3.random.MersenneTwister;

/** Checks the generator against its known output, and the count against Commons Math's. */
@About(
    name = "pi",
    summary = "Monte Carlo, with a Mersenne Twister for each item",
    unit = "generators",
    small = 33,
    normal = 65_536)
public final class MonteCarloPi implements Example {
  private static final int POINTS = 16_384;

  @Override
  public void run(Run run) {
    var launcher = new TwisterLauncher(run.device());
    int[] outputs = new int[10_000];
    launcher.outputs(Range.of(1).withOffset(5489), outputs);
    run.check().same("MT19937's first output", Integer.toUnsignedLong(outputs[0]), 3499211612L);
    run.check().same("its 10000th", Integer.toUnsignedLong(outputs[9999]), 4123659995L);

    int generators = run.size();
    long hits = run.time("Kiln, with copies", () -> launcher.hits(Range.of(generators), POINTS));
    long expected =
        run.time(
            "Parallel Java",
            () -> IntStream.range(0, generators).parallel().mapToLong(MonteCarloPi::hits).sum());
    run.check().same("hits", hits, expected);

    long points = (long) generators * POINTS;
    double estimate = 4.0 * hits / points;
    run.say("From " + points + " points, pi is about " + estimate);
    double deviation = Math.sqrt(Math.PI * (4 - Math.PI) / points);
    run.check()
        .atMost("error, in standard deviations", Math.abs(estimate - Math.PI) / deviation, 6);
  }

  private static long hits(int seed) {
    var random = new MersenneTwister(seed);
    long hits = 0;
    for (int point = 0; point < POINTS; point++) {
      long x = Integer.toUnsignedLong(random.nextInt()) / 2;
      long y = Integer.toUnsignedLong(random.nextInt()) / 2;
      hits += (x * x + y * y) >> 62 == 0 ? 1 : 0;
    }
    return hits;
  }
}
