package dev.kiln.kernels.fft;

import dev.kiln.KernelCode;

/**
 * Packs the constants of a {@link Tile} into three specialised ints, and unpacks them in a kernel.
 * It divides where masks would do, because the prover then knows each field exactly.
 */
@KernelCode
final class TileCode {
  private static final int SMALL = 128;
  private static final int LARGE = 2048;

  private TileCode() {}

  /** Four small numbers: the radices, then the rounds. */
  static int stages(int first, int second, int third, int rounds) {
    return first + SMALL * (second + SMALL * (third + SMALL * rounds));
  }

  /** The work-items of a line and the lines of a tile, then the pass's properties as 0 or 1. */
  static int layout(int items, int lines, int stridedIn, int stridedOut, int twiddled) {
    return items + LARGE * (lines + LARGE * (stridedIn + 2 * (stridedOut + 2 * twiddled)));
  }

  /** The gaps in local memory: after a row of each exchange, and after a line. */
  static int gaps(int first, int second, int line) {
    return first + SMALL * (second + SMALL * line);
  }

  /** A field of {@link #stages} or {@link #gaps}. */
  static int first(int code) {
    return field(code, 1, SMALL);
  }

  static int second(int code) {
    return field(code, SMALL, SMALL);
  }

  static int third(int code) {
    return field(code, SMALL * SMALL, SMALL);
  }

  static int length(int stages) {
    return first(stages) * second(stages) * third(stages);
  }

  static int rounds(int stages) {
    return stages / (SMALL * SMALL * SMALL);
  }

  static int items(int layout) {
    return field(layout, 1, LARGE);
  }

  static int lines(int layout) {
    return field(layout, LARGE, LARGE);
  }

  static int stridedIn(int layout) {
    return field(layout, LARGE * LARGE, 2);
  }

  static int stridedOut(int layout) {
    return field(layout, 2 * LARGE * LARGE, 2);
  }

  static int twiddled(int layout) {
    return layout / (4 * LARGE * LARGE);
  }

  /** The local memory of one line: room for either exchange, and the gap after it. */
  static int linePitch(int stages, int gaps) {
    int rowGaps = Math.max(first(stages) * first(gaps), second(stages) * second(gaps));
    return length(stages) + rowGaps + third(gaps);
  }

  private static int field(int code, int unit, int size) {
    return code / unit - code / (unit * size) * size;
  }
}
