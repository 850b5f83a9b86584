package dev.kiln.runtime.jdk;

/** Stands for a seeded {@link java.util.Random}, whose Javadoc gives each algorithm. */
class JdkRandom {
  private static final long MULTIPLIER = 0x5DEECE66DL;
  private static final long MASK = (1L << 48) - 1;

  private long state;
  private boolean hasSpare;
  private double spare;

  JdkRandom(long seed) {
    setSeed(seed);
  }

  void setSeed(long seed) {
    state = (seed ^ MULTIPLIER) & MASK;
    hasSpare = false;
  }

  int next(int bits) {
    state = (state * MULTIPLIER + 11) & MASK;
    return (int) (state >>> (48 - bits));
  }

  int nextInt() {
    return next(32);
  }

  int nextInt(int bound) {
    if (bound <= 0) {
      throw new IllegalArgumentException("bound must be positive");
    }
    while (true) {
      int bits = next(31);
      if ((bound & (bound - 1)) == 0) {
        return (int) (((long) bound * bits) >> 31);
      } else if (bits - bits % bound + (bound - 1) >= 0) {
        return bits % bound;
      }
    }
  }

  long nextLong() {
    return ((long) next(32) << 32) + next(32);
  }

  boolean nextBoolean() {
    return next(1) != 0;
  }

  float nextFloat() {
    return next(24) * 0x1p-24f;
  }

  double nextDouble() {
    return (((long) next(26) << 27) + next(27)) * 0x1p-53;
  }

  void nextBytes(byte[] bytes) {
    int bits = 0;
    for (int i = 0; i < bytes.length; i++) {
      bits = i % 4 == 0 ? nextInt() : bits >> 8;
      bytes[i] = (byte) bits;
    }
  }

  /** The polar method, which gives two values at a time. */
  double nextGaussian() {
    if (hasSpare) {
      hasSpare = false;
      return spare;
    }
    while (true) {
      double x = 2 * nextDouble() - 1;
      double y = 2 * nextDouble() - 1;
      double square = x * x + y * y;
      if (square < 1 && square != 0) {
        double scale = StrictMath.sqrt(-2 * StrictMath.log(square) / square);
        spare = y * scale;
        hasSpare = true;
        return x * scale;
      }
    }
  }
}
