package dev.kiln.kernels.fft;

import java.util.List;

/**
 * How one group of a GPU transforms some lines of a {@link Pass}.
 *
 * @param radices the butterfly of each of up to three stages; their product is the length
 * @param items the work-items that share a line; 1 if there is one stage
 * @param lines the lines of a group
 * @param rounds how many parts of the lines take turns in local memory. It divides the lines, and
 *     is 1 unless input and output are both strided or both not.
 */
record Tile(List<Integer> radices, int items, int lines, int rounds) {
  static final int MOST_STAGES = 3;

  int length() {
    return radix(0) * radix(1) * radix(2);
  }

  /** The radix of a stage; 1 for one that it does not have. */
  int radix(int stage) {
    return stage < radices.size() ? radices.get(stage) : 1;
  }

  /** The butterflies of one line in a stage. */
  int butterflies(int stage) {
    return length() / radix(stage);
  }

  /** The values that an item holds in a stage. */
  int values(int stage) {
    return radix(stage) * ((butterflies(stage) + items - 1) / items);
  }

  /** The most that it holds in any. */
  int values() {
    return Math.max(
        values(0),
        Math.max(radices.size() > 1 ? values(1) : 0, radices.size() > 2 ? values(2) : 0));
  }

  /**
   * Whether an item ends with the same positions of its line as it starts with: every {@code
   * items}-th.
   */
  boolean keepsSeats() {
    return butterflies(0) % items == 0 && butterflies(radices.size() - 1) % items == 0;
  }

  int group() {
    return items * lines;
  }

  int stagesCode() {
    return TileCode.stages(radix(0), radix(1), radix(2), rounds);
  }

  int layoutCode(Pass pass) {
    Access access = Access.of(pass);
    return TileCode.layout(
        items,
        lines,
        access.stridedIn() ? 1 : 0,
        access.stridedOut() ? 1 : 0,
        pass.twiddled() ? 1 : 0);
  }
}
