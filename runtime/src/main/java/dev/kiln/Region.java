package dev.kiln;

import java.util.Objects;

/**
 * A stretch, rectangle or box of the elements of a one-dimensional array that stores its rows end
 * to end. All numbers count elements. It is immutable.
 *
 * <pre>{@code
 * Region.of(16, 8).at(32, 4).inRowsOf(640)   // 16 x 8 pixels of an image that is 640 wide.
 * Region.of(16, 8)                           // The first 128 elements, as rows of 16.
 * }</pre>
 */
public final class Region {
  private static final int UNSET = -1;

  private final Range indexes;
  private final int rowLength;
  private final int planeRows;

  private Region(Range indexes, int rowLength, int planeRows) {
    this.indexes = indexes;
    this.rowLength = rowLength;
    this.planeRows = planeRows;
  }

  /** Consecutive elements. */
  public static Region of(int length) {
    return new Region(Range.of(length), UNSET, UNSET);
  }

  /** A rectangle. */
  public static Region of(int width, int height) {
    return new Region(Range.of(width, height), UNSET, UNSET);
  }

  /** A box. */
  public static Region of(int width, int height, int depth) {
    return new Region(Range.of(width, height, depth), UNSET, UNSET);
  }

  /** This stretch, from element {@code x} on. */
  public Region at(int x) {
    return new Region(indexes.withOffset(x), rowLength, planeRows);
  }

  /** This rectangle, from column {@code x} and row {@code y} on. */
  public Region at(int x, int y) {
    return new Region(indexes.withOffset(x, y), rowLength, planeRows);
  }

  /** This box, from a column, a row and a plane on. */
  public Region at(int x, int y, int z) {
    return new Region(indexes.withOffset(x, y, z), rowLength, planeRows);
  }

  /** This rectangle or box, in an array whose rows have that many elements. */
  public Region inRowsOf(int length) {
    return new Region(indexes, checked(length, 2, "rows"), planeRows);
  }

  /** This box, in an array whose planes have that many rows. */
  public Region inPlanesOf(int rows) {
    return new Region(indexes, rowLength, checked(rows, 3, "planes"));
  }

  /** Its size and offset, as the range of a launch over it. */
  public Range range() {
    return indexes;
  }

  /** The elements in a row of the array. Unless it was given, it is the region's width. */
  public int rowLength() {
    return rowLength == UNSET ? indexes.size(0) : rowLength;
  }

  /** The rows in a plane of the array. Unless it was given, it is the region's height. */
  public int planeRows() {
    return planeRows == UNSET ? indexes.size(1) : planeRows;
  }

  private int checked(int extent, int rank, String what) {
    if (extent < 0 || indexes.rank() < rank) {
      throw new IllegalArgumentException(this + " cannot lie in " + what + " of " + extent);
    }
    return extent;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Region that
        && indexes.equals(that.indexes)
        && rowLength() == that.rowLength()
        && planeRows() == that.planeRows();
  }

  @Override
  public int hashCode() {
    return Objects.hash(indexes, rowLength(), planeRows());
  }

  @Override
  public String toString() {
    return indexes.toString().replace("Range", "Region").replace("withOffset", "at")
        + (rowLength == UNSET ? "" : ".inRowsOf(" + rowLength + ")")
        + (planeRows == UNSET ? "" : ".inPlanesOf(" + planeRows + ")");
  }
}
