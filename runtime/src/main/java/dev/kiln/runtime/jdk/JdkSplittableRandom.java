package dev.kiln.runtime.jdk;

/** Stands for a seeded {@link java.util.SplittableRandom}: SplitMix64, by Steele, Lea and Flood. */
final class JdkSplittableRandom {
  private long state;
  private final long step;

  JdkSplittableRandom(long seed) {
    this(seed, 0x9E3779B97F4A7C15L);
  }

  private JdkSplittableRandom(long state, long step) {
    this.state = state;
    this.step = step;
  }

  long nextLong() {
    return shifted(
        shifted(shifted(advance(), 30) * 0xBF58476D1CE4E5B9L, 27) * 0x94D049BB133111EBL, 31);
  }

  int nextInt() {
    return (int)
        ((shifted(shifted(advance(), 33) * 0x62A9D9ED799705F5L, 28) * 0xCB24D0A5C88C35B3L) >>> 32);
  }

  JdkSplittableRandom split() {
    long seed = nextLong();
    long odd =
        shifted(shifted(shifted(advance(), 33) * 0xFF51AFD7ED558CCDL, 33) * 0xC4CEB9FE1A85EC53L, 33)
            | 1;
    // A step whose bits seldom change would mix badly.
    return new JdkSplittableRandom(
        seed, Long.bitCount(shifted(odd, 1)) < 24 ? odd ^ 0xAAAAAAAAAAAAAAAAL : odd);
  }

  private long advance() {
    state += step;
    return state;
  }

  private static long shifted(long bits, int distance) {
    return bits ^ (bits >>> distance);
  }
}
