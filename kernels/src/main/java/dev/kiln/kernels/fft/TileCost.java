package dev.kiln.kernels.fft;

/** Estimates the time of a pass with a tile, over that of a copy. The numbers fit an H100. */
record TileCost(Access access, int elementBytes) {
  private static final int WARP = 32;

  /** The instructions that a GPU can issue for a value while a copy moves it. */
  private static final double FREE_INSTRUCTIONS = 150;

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
    double spills =
        tile.values() * elementBytes * Math.max(tile.group(), Tile.GROUP) > 64 << 10 ? 2 : 0;
    return Math.max(memory, work) + Math.min(memory, work) * (0.1 + share) + spills;
  }

  /** The cost of a load or a store, from the bytes that neighbouring items move together. */
  private double transfer(Tile tile, boolean strided, int stage) {
    int run = strided ? tile.lines() : Math.min(tile.items(), tile.butterflies(stage));
    double bytes = 2.0 * elementBytes * run;
    return 1 + 2 / bytes + 160 / (bytes * bytes);
  }

  /** Instructions for each value. */
  private static double butterfly(int radix) {
    int factor = Radices.first(radix);
    double step = factor == 2 ? 2 : factor == 4 ? 4 : factor + 2;
    return factor == radix ? step : step + 2.5 + butterfly(radix / factor);
  }
}
