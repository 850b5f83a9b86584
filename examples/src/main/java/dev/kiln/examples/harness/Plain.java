package dev.kiln.examples.harness;

import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Inputs and loops for the plain Java side. */
public final class Plain {
  private Plain() {}

  /** Runs {@code body} for each index below {@code n}, on every core. */
  public static void parallelFor(int n, IntConsumer body) {
    IntStream.range(0, n).parallel().forEach(body);
  }

  /** Numbers from -1 to 1 that depend only on the seed. */
  public static float[] randomFloats(int n, long seed) {
    var random = new SplittableRandom(seed);
    float[] values = new float[n];
    for (int i = 0; i < n; i++) {
      values[i] = random.nextFloat(-1, 1);
    }
    return values;
  }

  /** Numbers from -1 to 1 that depend only on the seed. */
  public static double[] randomDoubles(int n, long seed) {
    return new SplittableRandom(seed).doubles(n, -1, 1).toArray();
  }
}
