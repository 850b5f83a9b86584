package dev.kiln.examples.lessons;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import java.util.Random;
import org.apache.commons.math3.distribution.NormalDistribution;

/**
 * Prices call options by the formula of Black and Scholes. The distribution is Commons Math's, as
 * it comes from Maven: Kiln reads its methods from the jar, and its fields at each launch.
 */
@About(
    name = "options",
    summary = "Prices options with Commons Math",
    unit = "options",
    small = 301,
    normal = 1_000_000,
    most = 1 << 27)
public final class Options implements Example {
  private static final NormalDistribution NORMAL = new NormalDistribution();

  /** What all the options have in common. */
  record Market(double spot, double rate, double volatility) {}

  @Kernel
  static void price(@Index int i, Market market, double[] strike, double[] years, double[] price) {
    double spread = market.volatility() * Math.sqrt(years[i]);
    double discounted = strike[i] * Math.exp(-market.rate() * years[i]);
    double d = Math.log(market.spot() / discounted) / spread + spread / 2;
    price[i] =
        market.spot() * NORMAL.cumulativeProbability(d)
            - discounted * NORMAL.cumulativeProbability(d - spread);
  }

  @Override
  public void run(Run run) {
    int n = run.size();
    var market = new Market(100, 0.03, 0.25);
    double[] strike = new Random(1).doubles(n, 50, 150).toArray();
    double[] years = new Random(2).doubles(n, 0.1, 3).toArray();
    double[] prices = new double[n];

    var launcher = new OptionsLauncher(run.device());
    run.time("Kiln, with copies", () -> launcher.price(Range.of(n), market, strike, years, prices));

    double[] expected = new double[n];
    run.time(
        "Parallel Java",
        () -> Plain.parallelFor(n, i -> price(i, market, strike, years, expected)));
    run.check().close("prices", prices, expected, 1e-11);
  }
}
