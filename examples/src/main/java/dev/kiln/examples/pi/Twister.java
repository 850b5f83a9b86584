package dev.kiln.examples.pi;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Reduce;

/**
 * MT19937, with the 624 words of state in each work-item's private memory. For new work, {@code
 * Philox} needs no state at all.
 */
final class Twister {
  private static final int WORDS = 624;
  private static final int MIDDLE = 397;

  private Twister() {}

  /** How many of an item's points in the unit square are within the quarter circle. */
  @Kernel
  @Reduce(Reduce.Op.SUM)
  static long hits(@Index int seed, int points) {
    int[] state = seeded(seed);
    int hits = 0;
    for (int point = 0; point < points; point++) {
      long x = Integer.toUnsignedLong(next(state, 2 * point)) >> 1;
      long y = Integer.toUnsignedLong(next(state, 2 * point + 1)) >> 1;
      hits += x * x + y * y < 1L << 62 ? 1 : 0;
    }
    return hits;
  }

  /** The start of one generator's output, to compare with the published numbers. */
  @Kernel
  static void outputs(@Index int seed, int[] out) {
    int[] state = seeded(seed);
    for (int draw = 0; draw < out.length; draw++) {
      out[draw] = next(state, draw);
    }
  }

  private static int[] seeded(int seed) {
    int[] state = new int[WORDS];
    state[0] = seed;
    for (int i = 1; i < WORDS; i++) {
      state[i] = 1812433253 * (state[i - 1] ^ state[i - 1] >>> 30) + i;
    }
    return state;
  }

  /** Renews one word at each draw, and not all of them at every 624th. */
  private static int next(int[] state, int draw) {
    int joined = (state[draw % WORDS] & 0x8000_0000) | (state[(draw + 1) % WORDS] & 0x7FFF_FFFF);
    int y = state[(draw + MIDDLE) % WORDS] ^ (joined >>> 1) ^ (-(joined & 1) & 0x9908_B0DF);
    state[draw % WORDS] = y;
    y ^= y >>> 11;
    y ^= (y << 7) & 0x9D2C_5680;
    y ^= (y << 15) & 0xEFC6_0000;
    return y ^ (y >>> 18);
  }
}
