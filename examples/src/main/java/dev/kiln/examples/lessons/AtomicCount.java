package dev.kiln.examples.lessons;

import dev.kiln.Atomics;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import java.util.Arrays;

/**
 * Items that share a counter need an atomic, or they lose each other's updates. The range starts at
 * an offset, so the index is itself the number to test.
 */
@About(
    name = "atomic-count",
    summary = "Counting primes with atomics, over an offset range",
    unit = "numbers",
    small = 2001,
    normal = 2_000_000)
public final class AtomicCount implements Example {
  private static final int FIRST = 1_000_000;

  @Kernel
  static void countPrimes(@Index int number, int[] byLastDigit) {
    for (int divisor = 2; divisor * divisor <= number; divisor++) {
      if (number % divisor == 0) {
        return;
      }
    }
    Atomics.add(byLastDigit, number % 10, 1);
  }

  @Override
  public void run(Run run) {
    int n = run.size();
    var launcher = new AtomicCountLauncher(run.device());
    int[] counts =
        run.time(
            "Kiln, trial division, with copies",
            () -> {
              int[] byLastDigit = new int[10];
              launcher.countPrimes(Range.of(n).withOffset(FIRST), byLastDigit);
              return byLastDigit;
            });
    run.say("Primes from " + FIRST + " on, by last digit: " + Arrays.toString(counts));

    run.check()
        .same("counts", counts, run.time("Java, a sieve on one thread", () -> sieve(FIRST + n)));
  }

  private static int[] sieve(int end) {
    int[] byLastDigit = new int[10];
    boolean[] composite = new boolean[end];
    for (int p = 2; p < end; p++) {
      if (!composite[p]) {
        byLastDigit[p % 10] += p >= FIRST ? 1 : 0;
        for (long multiple = (long) p * p; multiple < end; multiple += p) {
          composite[(int) multiple] = true;
        }
      }
    }
    return byLastDigit;
  }
}
