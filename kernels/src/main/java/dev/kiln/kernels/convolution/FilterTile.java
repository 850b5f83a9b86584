package dev.kiln.kernels.convolution;

import dev.kiln.kernels.base.Sizes;

/**
 * The outputs of one group of a GPU, and the block of the filter that it takes at a time.
 *
 * @param width the columns of outputs, one to an item
 * @param each the outputs of an item, one below the other
 * @param blockRows the rows of a block of the filter
 * @param blockColumns its columns
 */
record FilterTile(int width, int each, int blockRows, int blockColumns) {
  static final int GROUP = 256;
  static final int MOST_EACH = 8;

  // With these, the largest tile of doubles fits the 32 KiB of local memory that any device has.
  static final int MOST_ROWS = 16;
  private static final int MOST_COLUMNS = 16;
  private static final int FLAT_ROWS = 4;
  private static final int FLAT_COLUMNS = 256;

  /** An output of a few rows, such as a signal, would leave most of a tall tile idle. */
  static FilterTile of(Grid filter, Grid out) {
    return out.rows() < MOST_EACH
        ? new FilterTile(
            GROUP, 1, block(filter.rows(), FLAT_ROWS), block(filter.columns(), FLAT_COLUMNS))
        : new FilterTile(
            64, MOST_EACH, block(filter.rows(), MOST_ROWS), block(filter.columns(), MOST_COLUMNS));
  }

  int height() {
    return GROUP / width * each;
  }

  /** The elements of the image under the tile and one block. */
  int windowLength() {
    return (height() + blockRows - 1) * (width + blockColumns - 1);
  }

  /** The size of the fewest even blocks that cover a length. */
  private static int block(int length, int most) {
    return length == 0 ? 1 : Sizes.divideUp(length, Sizes.divideUp(length, most));
  }
}
