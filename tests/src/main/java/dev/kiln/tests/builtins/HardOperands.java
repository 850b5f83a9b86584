package dev.kiln.tests.builtins;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The bits of floats or doubles, in threes, that tend to tie, cancel, overflow and underflow. */
final class HardOperands {
  private final boolean wide;
  private final int digits;
  private final long top;
  private final long sign;

  HardOperands(boolean wide) {
    this.wide = wide;
    digits = wide ? 52 : 23;
    top = wide ? 0x7FF : 0xFF;
    sign = (top + 1) << digits;
  }

  /** Every three of the values at the ends of the ranges. */
  long[] edges() {
    long last = (1L << digits) - 1;
    long[] values =
        LongStream.of(0, 1, 27, top / 2 - 1, top / 2, top / 2 + 31, top - 1, top)
            .flatMap(e -> LongStream.of(0, 1, last).map(fraction -> e << digits | fraction))
            .flatMap(bits -> LongStream.of(bits, bits | sign))
            .toArray();
    int n = values.length;
    return IntStream.range(0, n * n * n)
        .flatMap(i -> IntStream.of(i % n, i / n % n, i / n / n))
        .mapToLong(i -> values[i])
        .toArray();
  }

  long[] random(long first, int count) {
    long[] all = new long[3 * count];
    IntStream.range(0, count)
        .parallel()
        .forEach(i -> fill(new SplittableRandom(first + i), all, 3 * i));
    return all;
  }

  private void fill(SplittableRandom random, long[] all, int at) {
    long a = number(random, exponent(random));
    long e = a >> digits & top;
    long b =
        switch (random.nextInt(6)) {
          case 0 -> (a + random.nextInt(-4, 5)) ^ (random.nextBoolean() ? sign : 0);
          case 1 -> number(random, near(random, e));
          case 2 -> number(random, near(random, top / 2 - e)); // The product is near the least.
          case 3 -> number(random, near(random, top / 2 + e)); // The quotient is.
          default -> number(random, exponent(random));
        };
    long product =
        wide
            ? Double.doubleToLongBits(Double.longBitsToDouble(a) * Double.longBitsToDouble(b))
            : Float.floatToIntBits(Float.intBitsToFloat((int) a) * Float.intBitsToFloat((int) b));
    all[at] = a;
    all[at + 1] = b;
    all[at + 2] =
        switch (random.nextInt(3)) {
          case 0 -> (product + random.nextInt(-2, 3)) ^ (random.nextBoolean() ? sign : 0);
          case 1 -> number(random, near(random, near(random, product >> digits & top)));
          default -> number(random, exponent(random));
        };
  }

  private long exponent(SplittableRandom random) {
    return switch (random.nextInt(5)) {
      case 0 -> near(random, 0);
      case 1 -> near(random, top / 2);
      case 2 -> near(random, top / 2 - 126); // The least floats.
      default -> random.nextLong(top + 1);
    };
  }

  private long near(SplittableRandom random, long exponent) {
    return Math.max(0, Math.min(exponent + random.nextInt(-digits - 12, digits + 13), top));
  }

  private long number(SplittableRandom random, long exponent) {
    long fraction =
        switch (random.nextInt(5)) {
          case 0 -> random.nextLong() << random.nextInt(digits);
          case 1 -> random.nextLong() >> random.nextInt(64 - digits, 64);
          case 2 -> (1L << random.nextInt(digits + 1)) - (1L << random.nextInt(digits));
          default -> random.nextLong();
        };
    return (random.nextBoolean() ? sign : 0)
        | exponent << digits
        | (fraction & ((1L << digits) - 1));
  }
}
