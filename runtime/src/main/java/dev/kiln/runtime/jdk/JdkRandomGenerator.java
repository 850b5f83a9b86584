package dev.kiln.runtime.jdk;

/** Stands for the default methods of {@link java.util.random.RandomGenerator} that are uniform. */
interface JdkRandomGenerator {
  default boolean nextBoolean() {
    return nextInt() < 0;
  }

  default int nextInt() {
    return (int) (nextLong() >>> 32);
  }

  default int nextInt(int bound) {
    if (bound <= 0) {
      throw new IllegalArgumentException("bound must be positive");
    }
    return between(0, bound);
  }

  default int nextInt(int origin, int bound) {
    if (origin >= bound) {
      throw new IllegalArgumentException("bound must be greater than origin");
    }
    return between(origin, bound);
  }

  /** A generator may override one bounded method, which the JDK's other does not call. */
  private int between(int origin, int bound) {
    int width = bound - origin;
    while (true) {
      int bits = nextInt();
      int positive = bits >>> 1;
      if ((width & (width - 1)) == 0) {
        return origin + (bits & (width - 1));
      } else if (width < 0 && bits >= origin && bits < bound) {
        return bits;
      } else if (width > 0 && positive - positive % width + (width - 1) >= 0) {
        return origin + positive % width;
      }
    }
  }

  long nextLong();

  default long nextLong(long bound) {
    if (bound <= 0) {
      throw new IllegalArgumentException("bound must be positive");
    }
    return between(0, bound);
  }

  default long nextLong(long origin, long bound) {
    if (origin >= bound) {
      throw new IllegalArgumentException("bound must be greater than origin");
    }
    return between(origin, bound);
  }

  private long between(long origin, long bound) {
    long width = bound - origin;
    while (true) {
      long bits = nextLong();
      long positive = bits >>> 1;
      if ((width & (width - 1)) == 0) {
        return origin + (bits & (width - 1));
      } else if (width < 0 && bits >= origin && bits < bound) {
        return bits;
      } else if (width > 0 && positive - positive % width + (width - 1) >= 0) {
        return origin + positive % width;
      }
    }
  }

  default float nextFloat() {
    return (nextInt() >>> 8) * 0x1p-24f;
  }

  default float nextFloat(float bound) {
    if (!(bound > 0 && Float.isFinite(bound))) {
      throw new IllegalArgumentException("bound must be finite and positive");
    }
    return Math.min(nextFloat() * bound, Math.nextDown(bound));
  }

  default float nextFloat(float origin, float bound) {
    if (!(origin < bound && Float.isFinite(origin) && Float.isFinite(bound))) {
      throw new IllegalArgumentException("bound must be greater than origin");
    }
    float unit = nextFloat();
    float value =
        Float.isFinite(bound - origin)
            ? unit * (bound - origin) + origin
            : (unit * (bound / 2 - origin / 2) + origin / 2) * 2;
    return value < bound ? value : Math.nextDown(bound);
  }

  default double nextDouble() {
    return (nextLong() >>> 11) * 0x1p-53;
  }

  default double nextDouble(double bound) {
    if (!(bound > 0 && Double.isFinite(bound))) {
      throw new IllegalArgumentException("bound must be finite and positive");
    }
    return Math.min(nextDouble() * bound, Math.nextDown(bound));
  }

  default double nextDouble(double origin, double bound) {
    if (!(origin < bound && Double.isFinite(origin) && Double.isFinite(bound))) {
      throw new IllegalArgumentException("bound must be greater than origin");
    }
    double unit = nextDouble();
    double value =
        Double.isFinite(bound - origin)
            ? unit * (bound - origin) + origin
            : (unit * (bound / 2 - origin / 2) + origin / 2) * 2;
    return value < bound ? value : Math.nextDown(bound);
  }
}
