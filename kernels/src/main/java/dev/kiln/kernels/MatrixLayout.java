package dev.kiln.kernels;

import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.HostCall;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Where the elements of a matrix lie in an array. Element {@code (r, c)} is at {@code offset + r *
 * leading + c}, or if it is transposed at {@code offset + c * leading + r}. So a column-major
 * matrix is a transposed one. Stored rows may not overlap, and an array must be able to hold them.
 */
public final class MatrixLayout {
  private final int rows;
  private final int columns;
  private final int offset;
  private final int leading;
  private final boolean transposed;

  private MatrixLayout(int rows, int columns, int offset, int leading, boolean transposed) {
    Checks.notNegative(rows, "rows");
    Checks.notNegative(columns, "columns");
    Checks.notNegative(offset, "offset");
    int width = transposed ? rows : columns;
    Checks.require(
        leading >= width,
        "The leading dimension is %s, but a stored row has %s elements",
        leading,
        width);
    long extent = extent(rows, columns, offset, leading, transposed);
    Checks.require(
        extent <= Integer.MAX_VALUE,
        "A %s x %s matrix would need an array of %s elements",
        rows,
        columns,
        extent);
    this.rows = rows;
    this.columns = columns;
    this.offset = offset;
    this.leading = leading;
    this.transposed = transposed;
  }

  /** A row-major matrix without gaps at the start of an array. */
  public static MatrixLayout of(int rows, int columns) {
    return new MatrixLayout(rows, columns, 0, columns, false);
  }

  /** A row-major matrix whose rows start at {@code offset}, {@code leading} elements apart. */
  public static MatrixLayout of(int rows, int columns, int offset, int leading) {
    return new MatrixLayout(rows, columns, offset, leading, false);
  }

  /** The rows of the matrix as an operation sees it, after any transposition. */
  public int rows() {
    return rows;
  }

  /** Its columns, likewise. */
  public int columns() {
    return columns;
  }

  /** The index of element {@code (0, 0)}. */
  public int offset() {
    return offset;
  }

  /** The distance between the starts of two stored rows. */
  public int leading() {
    return leading;
  }

  /** Whether the stored rows are the matrix's columns. */
  public boolean transposed() {
    return transposed;
  }

  /** The transpose, in the same elements: {@code of(2, 3).transpose()} has 3 rows. */
  public MatrixLayout transpose() {
    return new MatrixLayout(columns, rows, offset, leading, !transposed);
  }

  /** The part of this size whose first element is {@code (row, column)}. */
  public MatrixLayout block(int row, int column, int height, int width) {
    Objects.checkFromIndexSize(row, height, rows);
    Objects.checkFromIndexSize(column, width, columns);
    int first = height == 0 || width == 0 ? offset : index(row, column);
    return new MatrixLayout(height, width, first, leading, transposed);
  }

  /** One row, as a vector. */
  public VectorLayout row(int row) {
    return VectorLayout.of(columns, block(row, 0, 1, columns).offset, transposed ? leading : 1);
  }

  /** One column, as a vector. */
  public VectorLayout column(int column) {
    return transpose().row(column);
  }

  /** The index in the array of an element. */
  public int index(int row, int column) {
    Objects.checkIndex(row, rows);
    Objects.checkIndex(column, columns);
    return offset + (transposed ? column * leading + row : row * leading + column);
  }

  /** The length of the shortest array that holds it. */
  public int extent() {
    return (int) extent(rows, columns, offset, leading, transposed);
  }

  /** Where its elements lie. */
  List<HostCall.Part> parts() {
    return parts(1, 0);
  }

  /** The same for several such matrices, each some elements after the last. */
  List<HostCall.Part> parts(int count, int step) {
    int width = transposed ? rows : columns;
    int lines = transposed ? columns : rows;
    return IntStream.range(0, extent() == 0 ? 0 : count)
        .mapToObj(i -> new HostCall.Part(offset + i * step, width, lines, leading))
        .toList();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof MatrixLayout that
        && rows == that.rows
        && columns == that.columns
        && offset == that.offset
        && leading == that.leading
        && transposed == that.transposed;
  }

  @Override
  public int hashCode() {
    return Objects.hash(rows, columns, offset, leading, transposed);
  }

  @Override
  public String toString() {
    return transposed
        ? transpose() + ".transpose()"
        : "MatrixLayout.of(" + rows + ", " + columns + ", " + offset + ", " + leading + ")";
  }

  private static long extent(int rows, int columns, int offset, int leading, boolean transposed) {
    if (rows == 0 || columns == 0) {
      return 0;
    }
    return offset + ((transposed ? columns : rows) - 1L) * leading + (transposed ? rows : columns);
  }
}
