package dev.kiln.kernels.convolution;

import dev.kiln.KernelCode;
import dev.kiln.kernels.Edge;

/** Where a kernel finds the elements of a matrix. The steps are negative if it is turned round. */
@KernelCode
record Grid(int rows, int columns, int first, int rowStep, int columnStep) {
  static int index(Grid grid, int row, int column) {
    return grid.first + row * grid.rowStep + column * grid.columnStep;
  }

  /** The row or column that an edge rule puts at a position, of {@code size}; -1 for a zero. */
  static int source(Edge edge, int position, int size) {
    int source = position;
    if (position < 0 || position >= size) {
      int period = edge == Edge.WRAP ? size : edge == Edge.REFLECT ? 2 * size : 2 * size - 2;
      int phase = Math.floorMod(position, Math.max(period, 1));
      source =
          switch (edge) {
            case ZERO -> -1;
            case CLAMP -> Math.max(position, 0);
            case REFLECT -> Math.min(phase, period - 1 - phase);
            case MIRROR -> Math.min(phase, period - phase);
            case WRAP -> phase;
          };
    }
    return Math.min(source, size - 1);
  }
}
