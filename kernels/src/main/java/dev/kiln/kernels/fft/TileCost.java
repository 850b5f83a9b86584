package dev.kiln.kernels.fft;

/** Estimates the time of a pass with a tile, over that of a copy. The numbers are from an H200. */
record TileCost(Access access, int elementBytes) {
  private static final int WARP = 32;

  /** The instructions that a GPU can issue for a value while a copy moves it. */
  private static final double FREE_INSTRUCTIONS = 150;

  /** An item whose real parts take more than this leaves room for few others. */
  private static final int ROOMY_BYTES = 128;

  double of(Tile tile) {
    int last = tile.radices().size() - 1;
    double memory =
        (transfer(tile, access.stridedIn(), 0) + transfer(tile, access.stridedOut(), last)) / 2;
    double instructions = 0;
    for (int stage = 0; stage <= last; stage++) {
      double each = butterfly(tile.radix(stage)) + (stage == 0 ? 6 : 14 + 8 * tile.rounds());
      instructions += each * tile.values(stage) / tile.length();
    }
    instructions *= (double) ((tile.group() + WARP - 1) / WARP * WARP) / tile.lines();
    double work = instructions / FREE_INSTRUCTIONS;
    // The more of a processor's registers one group takes, the less others hide its waiting.
    double share = (double) tile.group() * tile.values() * elementBytes / (128 << 10);
    double crowding = tile.values() * elementBytes > ROOMY_BYTES ? 0.3 : 0;
    return Math.max(memory, work) + Math.min(memory, work) * (0.2 + 0.8 * share) + crowding;
  }

  /** The cost of a load or a store, from the bytes that neighbouring items move together. */
  private double transfer(Tile tile, boolean strided, int stage) {
    int run = strided ? tile.lines() : Math.min(tile.items(), tile.butterflies(stage));
    double bytes = 2.0 * elementBytes * run;
    // The next run of a row is fetched soon after, while that of a column belongs to another group.
    return 1 + 2 / bytes + (strided ? 400 : 160) / (bytes * bytes);
  }

  /** Instructions for each value. */
  private static double butterfly(int radix) {
    int twos = Integer.numberOfTrailingZeros(radix);
    int odd = radix >> twos;
    int steps = (twos + 1) / 2 + (odd > 1 ? 1 : 0);
    return 2 * twos + (odd > 1 ? odd + 2 : 0) + 2.5 * (steps - 1);
  }
}
