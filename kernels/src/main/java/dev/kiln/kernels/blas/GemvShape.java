package dev.kiln.kernels.blas;

import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Sizes;

/**
 * How the product of a matrix and a vector is shared out. A block of rows and a part of the columns
 * make one task: a group on a GPU, and an item on a CPU. There are several parts only where the
 * rows alone would leave the device idle.
 *
 * @param blockRows the rows of a block; on a GPU, a power of two
 * @param blocks the number of blocks
 * @param partColumns the columns of a part
 * @param parts the number of parts
 */
record GemvShape(int blockRows, int blocks, int partColumns, int parts) {
  static final int GROUP = 256;

  /** The most rows or columns that can be rounded up to whole groups. */
  static final int LONGEST = Integer.MAX_VALUE - GROUP;

  /** The short rows that a team of a GPU sums at once. */
  static final int TEAM_ROWS = 4;

  private static final int SHORT_ROW = 2048;
  private static final int GROUPS_PER_UNIT = 8;

  /** The items of a row's team. With fewer than a group, several rows share the loads of x. */
  private static final int MOST_LANES = 64;

  /** The elements that an item should have, to keep several loads in flight. */
  private static final int LOADS = 8;

  /** The neighbours that a group reads at once from a transposed matrix. */
  private static final int LEAST_WIDTH = 64;

  /** The rows that an item of a CPU sums at once, where they are neighbours in memory. */
  static final int CPU_ROWS = 512;

  /** The elements that make a task worth its start on a CPU. */
  private static final int CPU_TASK = 1 << 14;

  /**
   * Chooses a shape.
   *
   * @param transposed whether neighbours in memory are in one column, rather than in one row
   * @param split whether there may be several parts
   */
  static GemvShape of(Context context, int rows, int columns, boolean transposed, boolean split) {
    int blockRows =
        context.gpu() ? groupRows(rows, columns, transposed) : itemRows(columns, transposed);
    int blocks = Sizes.divideUp(rows, blockRows);
    int tasks = context.device().computeUnits() * (context.gpu() ? GROUPS_PER_UNIT : 4);
    int least =
        context.gpu() ? 16 * GROUP / blockRows : CPU_TASK / Math.min(blockRows, Math.max(rows, 1));
    int wanted = split ? Math.min(tasks / Math.max(blocks, 1), columns / least) : 1;
    // Whole cache lines, so that every part is aligned as its row is.
    int lines = Sizes.divideUp(Sizes.divideUp(columns, Math.max(wanted, 1)), 32);
    int partColumns = (int) Math.min(columns, 32L * lines);
    return new GemvShape(
        blockRows, blocks, partColumns, columns == 0 ? 1 : Sizes.divideUp(columns, partColumns));
  }

  /**
   * The lanes that share a row where a GPU has many short ones, or else 0. A team then takes
   * several rows, since one would be too little work for its start and its sum.
   */
  static int shortRowLanes(Context context, int rows, int columns) {
    int lanes = Math.min(32, Integer.highestOneBit(columns / 4));
    long busy = (long) context.device().computeUnits() * GROUPS_PER_UNIT * GROUP * TEAM_ROWS;
    return context.gpu() && columns < SHORT_ROW && (long) rows * lanes >= busy ? lanes : 0;
  }

  int tasks() {
    return blocks * parts;
  }

  private static int groupRows(int rows, int columns, boolean transposed) {
    int lanes = Math.min(MOST_LANES, Integer.highestOneBit(Math.max(1, columns / LOADS)));
    return transposed
        ? Math.min(Sizes.powerOfTwo(Math.min(rows, GROUP)), Math.max(LEAST_WIDTH, GROUP / lanes))
        : GROUP / lanes;
  }

  private static int itemRows(int columns, boolean transposed) {
    return transposed ? CPU_ROWS : Math.max(1, CPU_TASK / Math.max(columns, 1));
  }
}
