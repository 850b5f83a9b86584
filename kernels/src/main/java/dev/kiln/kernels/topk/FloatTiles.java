package dev.kiln.kernels.topk;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Specialize;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;

// Twins: double int long
/**
 * Selects from short lists in local memory. A tile holds one piece of a long list, or several short
 * lists. A bitonic network sorts runs just long enough for k, and then keeps the better half of
 * each pair of runs until one is left, which for a small k is far less work than a sort.
 */
final class FloatTiles {
  static final int GROUP = 256;
  private static final int TILE = Selector.TILE;

  /**
   * The scalars of a launch.
   *
   * @param length the length of a row's list
   * @param blocks the blocks of the list, or 0 if all of it takes part
   * @param pieces the pieces of a row's candidates
   * @param pieceShift the logarithm of the places in the tile that a piece gets
   * @param runShift the logarithm of k, or of a piece if that is less, rounded up
   * @param kept the length of a row's runs together
   */
  record Shape(
      int rows,
      int columns,
      int k,
      int flip,
      int length,
      int blocks,
      int candidates,
      int pieces,
      int pieceShift,
      int runShift,
      int kept) {}

  /** The places of a tile that hold rows, and the length of its runs. */
  private record Tile(int used, int runShift) {}

  private FloatTiles() {}

  @Kernel(group = GROUP)
  static void select(
      WorkItem item,
      @Local(TILE) long[] keys,
      @Local(FloatOrder.SPARE == 0 ? TILE : 1) int[] indexes,
      Shape s,
      float[] x,
      int[] list,
      int[] chosen,
      int[] runs) {
    int self = item.localId(0);
    int firstPiece = item.groupId(0) * (TILE >> s.pieceShift);
    // A tile is one piece of a row, or else each piece is a row.
    int firstRow = firstPiece / s.pieces;
    int piece = firstPiece % s.pieces;
    int mask = (1 << s.pieceShift) - 1;
    long[] loaded = new long[TILE / GROUP];
    int[] found = new int[TILE / GROUP];
    for (int i = 0; i < TILE / GROUP; i++) {
      int place = self + i * GROUP;
      int row = Math.min(firstRow + (place >> s.pieceShift), s.rows - 1);
      found[i] = candidate(s, s.k, list, chosen, row, piece * TILE + (place & mask));
      loaded[i] = FloatOrder.key(x, row * s.columns, s.columns, s.flip, found[i]);
    }
    for (int i = 0; i < TILE / GROUP; i++) {
      put(keys, indexes, self + i * GROUP, loaded[i], found[i]);
    }
    int used = Math.min(TILE >> s.pieceShift, s.rows - firstRow) << s.pieceShift;
    var tile = new Tile(used, s.runShift);
    int run = 1 << s.runShift;
    for (int size = 2; size <= run; size <<= 1) {
      step(item, keys, indexes, size >> 1, size - 1, tile, 0);
      for (int gap = size >> 2; gap > 0; gap >>= 1) {
        step(item, keys, indexes, gap, gap, tile, 0);
      }
    }
    for (int round = 1; round <= s.pieceShift - s.runShift; round++) {
      // Each element of a run meets its mirror image in the next run that is left.
      step(item, keys, indexes, run, (run << (round - 1)) | (run - 1), tile, round - 1);
      for (int gap = run >> 1; gap > 0; gap >>= 1) {
        step(item, keys, indexes, gap, gap, tile, round);
      }
    }
    item.barrier();
    int each = Math.min(s.k, TILE);
    for (int i = self; i < TILE >> s.pieceShift << s.runShift; i += GROUP) {
      int row = firstRow + (i >> s.runShift);
      int rank = i & (run - 1);
      int at = row * s.kept + piece * each + rank;
      if (row < s.rows
          && rank < each
          && piece * each + rank < s.kept
          && at >= 0
          && at < runs.length) {
        int place = ((i >> s.runShift << s.pieceShift) + rank) & (TILE - 1);
        runs[at] = FloatOrder.index(keys[place], indexes, place);
      }
    }
  }

  /** With many rows and a small k, an item keeps the best of a row in order in its registers. */
  @Kernel
  static void insert(
      @Index int row, @Specialize int k, Shape s, float[] x, int[] list, int[] chosen, int[] best) {
    long[] keys = new long[k];
    int[] indexes = new int[k];
    for (int i = 0; i < k; i++) {
      keys[i] = Long.MIN_VALUE;
      indexes[i] = Integer.MAX_VALUE;
    }
    for (@Unroll(4) int number = 0; number < s.candidates; number++) {
      int index = candidate(s, k, list, chosen, row, number);
      long key = FloatOrder.key(x, row * s.columns, s.columns, s.flip, index);
      for (int i = 0; i < k; i++) {
        long held = keys[i];
        int heldIndex = indexes[i];
        boolean swap = FloatOrder.before(key, index, held, heldIndex);
        keys[i] = swap ? key : held;
        indexes[i] = swap ? index : heldIndex;
        key = swap ? held : key;
        index = swap ? heldIndex : index;
      }
    }
    for (int i = 0; i < k; i++) {
      best[row * k + i] = FloatOrder.index(keys[i], indexes, i);
    }
  }

  /** The column of one of a row's candidates, or a pad. */
  private static int candidate(Shape s, int k, int[] list, int[] chosen, int row, int number) {
    int place = Math.min(number, s.candidates - 1);
    if (s.blocks > 0) {

      int block = read(chosen, row * k + place % k, 0) & Math.max(s.blocks - 1, 0);
      place = block + place / k * s.blocks;
    }
    int index = read(list, row * s.length + place, place);
    return number < s.candidates ? index : Integer.MAX_VALUE;
  }

  private static int read(int[] list, int at, int ifEmpty) {
    return at >= 0 && at < list.length ? list[at] : ifEmpty;
  }

  /**
   * One step of the network on the runs that are left after some rounds. Each element whose number
   * among those lacks the bit {@code gap} meets that at its place xor {@code partner}.
   */
  private static void step(
      WorkItem item, long[] keys, int[] indexes, int gap, int partner, Tile tile, int rounds) {
    item.barrier();
    int runShift = tile.runShift;
    for (int pair = item.localId(0); pair < (tile.used / 2) >> rounds; pair += GROUP) {
      int number = pair + (pair & -gap);
      int a =
          ((number >> runShift << runShift << rounds) | (number & ((1 << runShift) - 1)))
              & (TILE - 1);
      int b = (a ^ partner) & (TILE - 1);
      long first = keys[a];
      long second = keys[b];
      int firstIndex = FloatOrder.index(first, indexes, a);
      int secondIndex = FloatOrder.index(second, indexes, b);
      if (FloatOrder.before(second, secondIndex, first, firstIndex)) {
        put(keys, indexes, a, second, secondIndex);
        put(keys, indexes, b, first, firstIndex);
      }
    }
  }

  private static void put(long[] keys, int[] indexes, int place, long key, int index) {
    keys[place] = key;
    if (FloatOrder.SPARE == 0) {
      indexes[place] = index;
    }
  }
}
