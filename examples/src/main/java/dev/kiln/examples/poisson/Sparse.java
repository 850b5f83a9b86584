package dev.kiln.examples.poisson;

/** A square matrix in compressed sparse rows. */
final class Sparse {
  final int[] rowStarts;
  final int[] columns;
  final double[] values;

  /** The five-point Laplacian, negated, on an n by n grid with zeros all round it. */
  Sparse(int n) {
    rowStarts = new int[n * n + 1];
    columns = new int[5 * n * n - 4 * n];
    values = new double[columns.length];
    for (int row = 0; row < n * n; row++) {
      int entry = rowStarts[row];
      int[] near = {
        row - n, row % n > 0 ? row - 1 : -1, row, row % n < n - 1 ? row + 1 : -1, row + n
      };
      for (int column : near) {
        if (column >= 0 && column < n * n) {
          columns[entry] = column;
          values[entry++] = column == row ? 4 : -1;
        }
      }
      rowStarts[row + 1] = entry;
    }
  }
}
