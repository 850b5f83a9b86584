package dev.kiln.kernels.fft;

import java.util.function.IntUnaryOperator;

/**
 * Where a tile lies in local memory.
 *
 * @param gaps the padding, as {@link TileCode#gaps}
 * @param length the elements of the local array
 */
record TileMemory(int gaps, int length) {
  /** The bytes that all banks together serve at once. */
  private static final int BANK_BYTES = 128;

  /** The items whose accesses are tried; later ones repeat their pattern. */
  private static final int SAMPLE = 64;

  /** The elements that a tile needs without any padding. */
  static int least(Tile tile) {
    return of(tile, 0).length;
  }

  /**
   * Finds the padding with the fewest bank conflicts within a capacity, by trying the accesses of
   * the kernel's exchanges. No formula covers every radix and both orders of the items.
   */
  static TileMemory padded(Tile tile, Access access, int elementBytes, int capacity) {
    var banks = new Banks(tile, access, BANK_BYTES / elementBytes);
    TileMemory best = of(tile, 0);
    int fewest = Integer.MAX_VALUE;
    int rowGaps = Math.min(banks.count, 1 + (capacity / banks.roundLines() - tile.length()));
    // Only the pitch's remainder decides conflicts between lines, so each gap is chosen alone.
    for (int pitch = 0; tile.radices().size() > 1 && pitch < banks.count; pitch++) {
      for (int limit = rowGaps; limit > 0; limit /= 2) {
        int first = banks.bestGap(0, pitch, limit);
        int second = tile.radices().size() > 2 ? banks.bestGap(1, pitch, limit) : 0;
        int unpadded = TileCode.linePitch(tile.stagesCode(), TileCode.gaps(first, second, 0));
        int last = Math.floorMod(pitch - unpadded, banks.count);
        TileMemory memory = of(tile, TileCode.gaps(first, second, last));
        if (memory.length <= capacity) {
          int cycles = banks.cycles(0, pitch, first) + banks.cycles(1, pitch, second);
          if (cycles < fewest || (cycles == fewest && memory.length < best.length)) {
            fewest = cycles;
            best = memory;
          }
          break;
        }
      }
    }
    return best;
  }

  private static TileMemory of(Tile tile, int gaps) {
    int pitch = TileCode.linePitch(tile.stagesCode(), gaps);
    return new TileMemory(gaps, tile.lines() / tile.rounds() * pitch);
  }

  /** A model of local memory with {@code count} banks, which serves as many items at once. */
  private record Banks(Tile tile, Access access, int count) {
    int roundLines() {
      return tile.lines() / tile.rounds();
    }

    int bestGap(int stage, int linePitch, int limit) {
      int best = 0;
      int fewest = Integer.MAX_VALUE;
      for (int gap = 0; gap < limit; gap++) {
        int cycles = cycles(stage, linePitch, gap);
        if (cycles < fewest) {
          fewest = cycles;
          best = gap;
        }
      }
      return best;
    }

    /** The cost of one store and one load by each item in the exchange after a stage. */
    int cycles(int stage, int linePitch, int gap) {
      if (stage + 1 >= tile.radices().size()) {
        return 0;
      }
      int done = stage == 0 ? 1 : tile.radix(0);
      int radix = tile.radix(stage);
      int rowPitch = tile.butterflies(stage) + gap;
      return cycles(stage == 0 ? access.stridedIn() : access.stridedOut(), linePitch, seat -> seat)
          + cycles(
              access.stridedOut(),
              linePitch,
              seat -> seat / done % radix * rowPitch + seat / (done * radix) * done + seat % done);
    }

    private int cycles(boolean strided, int linePitch, IntUnaryOperator placeOfSeat) {
      int end = Math.min(SAMPLE, tile.items() * tile.lines());
      int cycles = 0;
      for (int first = 0; first < end; first += count) {
        int[] hits = new int[count];
        int most = 0;
        for (int id = first; id < Math.min(first + count, end); id++) {
          int line = strided ? id % tile.lines() : id / tile.items();
          int seat = strided ? id / tile.lines() : id % tile.items();
          if (line < roundLines()) {
            most =
                Math.max(most, ++hits[(line * linePitch + placeOfSeat.applyAsInt(seat)) % count]);
          }
        }
        cycles += most;
      }
      return cycles;
    }
  }
}
