package dev.kiln.kernels.blas;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.KernelCode;

/**
 * Cuts a sparse matrix into tiles of equal work, however long or short its rows are. The matrix is
 * seen as one sequence, in which each row's entries are followed by a mark for its end, and a tile
 * is {@code 1 << shift} places of that sequence.
 */
final class SparseTiles {
  private SparseTiles() {}

  static int count(int shift, int rows, int entries) {
    return (int) (((long) rows + entries + (1L << shift) - 1) >> shift);
  }

  /** The tile that holds an entry of a row, or the row's mark if the entry is past its end. */
  @KernelCode
  static int of(int shift, int row, int entry) {
    return (row + entry) >>> shift;
  }

  /** The first entry of a tile that starts in some row. */
  @KernelCode
  static int firstEntry(int shift, int tile, int row, int entries) {
    return (int) Math.min(((long) tile << shift) - row, entries);
  }

  /**
   * Checks the row starts, and finds the row in which each tile starts. The range has one more item
   * than there are rows, and {@code firstRows} one more element than there are tiles.
   */
  @Kernel
  static void cut(@Index int row, int shift, int[] rowStarts, int entries, int[] firstRows) {
    int start = rowStarts[row];
    if (row == 0 && start != 0) {
      throw new IllegalArgumentException("rowStarts must begin with 0");
    }
    if (row + 1 >= rowStarts.length) {
      if (start != entries) {
        throw new IllegalArgumentException("rowStarts must end with the number of values");
      }
      firstRows[firstRows.length - 1] = row;
      return;
    }
    int end = rowStarts[row + 1];
    if (start < 0 || end < start || end > entries) {
      throw new IllegalArgumentException("rowStarts must rise from 0 to the number of values");
    }
    for (int tile = of(shift, row + (1 << shift) - 1, start); tile <= of(shift, row, end); tile++) {
      firstRows[tile] = row;
    }
  }
}
