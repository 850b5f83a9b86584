package dev.kiln.kernels.convolution;

import dev.kiln.kernels.Edge;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.blas.Matrix;
import java.util.List;
import java.util.Objects;

/**
 * The arguments of one call.
 *
 * @param <A> the array type
 * @param turned whether the filter is read backwards, which makes it a convolution
 */
public record Filtering<A>(
    Matrix<A> image, Matrix<A> filter, boolean turned, Edge edge, Matrix<A> out) {
  /** With this many rows and columns, no position or period overflows. */
  private static final int LONGEST = 1 << 29;

  /** Checks them. */
  public Filtering {
    Objects.requireNonNull(edge, "edge is null");
    for (Matrix<A> matrix : List.of(image, filter, out)) {
      Checks.require(
          Math.max(matrix.rows(), matrix.columns()) <= LONGEST,
          "%s is %s x %s, but a side can be at most %s",
          matrix.name(),
          matrix.rows(),
          matrix.columns(),
          LONGEST);
    }
    Checks.require(
        edge == Edge.ZERO || !isEmpty(image) || isEmpty(out),
        "The image is empty, so the edge rule %s has nothing to repeat",
        edge);
    out.checkApart(image, filter);
  }

  /** The row of the image at which the window of output row 0 starts. */
  int top() {
    return origin(image.rows(), filter.rows(), out.rows());
  }

  /** The same for columns. */
  int left() {
    return origin(image.columns(), filter.columns(), out.columns());
  }

  Grid imageGrid() {
    return grid(image);
  }

  Grid filterGrid() {
    Grid grid = grid(filter);
    return turned && !isEmpty(filter)
        ? new Grid(
            grid.rows(),
            grid.columns(),
            Grid.index(grid, grid.rows() - 1, grid.columns() - 1),
            -grid.rowStep(),
            -grid.columnStep())
        : grid;
  }

  Grid outGrid() {
    return grid(out);
  }

  private static int origin(int image, int filter, int out) {
    return Math.floorDiv(image + filter - 1 - out, 2) - (filter - 1);
  }

  private static Grid grid(Matrix<?> matrix) {
    return new Grid(matrix.rows(), matrix.columns(), 0, matrix.rowStride(), matrix.columnStride());
  }

  private static boolean isEmpty(Matrix<?> matrix) {
    return matrix.rows() == 0 || matrix.columns() == 0;
  }
}
