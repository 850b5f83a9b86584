package dev.kiln.kernels;

import dev.kiln.Device;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Checks random shapes on the best device, and prints each error in units of roundoff. Most need a
 * build of their own, so the tests leave them out. The arguments are a seed, the number of shapes,
 * and the most values in one.
 */
public final class FftSoak {
  private static final int[] PRIMES = {
    2, 2, 2, 2, 2, 2, 3, 3, 3, 5, 5, 7, 11, 13, 17, 19, 23, 29, 31
  };

  private FftSoak() {}

  public static void main(String[] args) {
    var random = new SplittableRandom(Long.parseLong(args[0]));
    Device device = Device.best();
    try (var floats = Fft.ofFloat(device);
        var doubles = Fft.ofDouble(device)) {
      for (int i = 0; i < Integer.parseInt(args[1]); i++) {
        FftShape shape = shape(random, Integer.parseInt(args[2]));
        boolean single = random.nextBoolean();
        double error =
            single
                ? FftTest.checkFloat(floats, shape, random.nextBoolean(), random.nextBoolean())
                : FftTest.checkDouble(doubles, shape, random.nextBoolean(), random.nextBoolean());
        String variant = device.lastLaunch().orElseThrow().variant().orElse("");
        System.out.printf("%s %s: %.1f, %s%n", single ? "float" : "double", shape, error, variant);
      }
    }
  }

  private static FftShape shape(SplittableRandom random, int most) {
    int rank = random.nextInt(1, 3);
    int[] lengths =
        IntStream.range(0, rank).map(i -> length(random, Math.pow(most, 1.0 / rank))).toArray();
    int values = IntStream.of(lengths).reduce(1, (a, b) -> a * b);
    return FftShape.of(lengths).withBatch(random.nextInt(Math.min(most / values, 40)) + 1);
  }

  /** One length in four is arbitrary, and the others have small factors. */
  private static int length(SplittableRandom random, double most) {
    int limit = (int) Math.pow(most, random.nextDouble(0.3, 1));
    if (random.nextInt(4) == 0) {
      return limit;
    }
    int length = 1;
    while (length <= limit / 2) {
      int prime = PRIMES[random.nextInt(PRIMES.length)];
      length *= length <= limit / prime ? prime : 1;
    }
    return length;
  }
}
