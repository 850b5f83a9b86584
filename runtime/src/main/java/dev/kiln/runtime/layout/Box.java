package dev.kiln.runtime.layout;

import dev.kiln.Range;
import dev.kiln.Region;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Rows of equal length at regular distances in one buffer. The pitches count the elements from one
 * row, or plane, to the next.
 */
public record Box(int start, int width, int height, int depth, long rowPitch, long planePitch) {

  /** Where a region of an array lies, given where the array does. Errors call it by the name. */
  public static Box of(Region region, Shape array, int position, String name) {
    Range range = Objects.requireNonNull(region, "The region of the " + name + " is null").range();
    if (array.depth() != 1) {
      throw new IllegalArgumentException(
          "A region lies in a one-dimensional array, but the " + name + " is " + array);
    }
    long row = region.rowLength();
    long plane = row * region.planeRows();
    if ((range.rank() > 1 && range.offset(0) + range.size(0) > row)
        || (range.rank() > 2 && range.offset(1) + range.size(1) > region.planeRows())) {
      throw new IllegalArgumentException(
          "%s does not fit the rows or planes of the %s. State them with inRowsOf and inPlanesOf."
              .formatted(region, name));
    }
    if (range.count() == 0) {
      return new Box(position, 0, 0, 0, 0, 0);
    }
    // A double cannot overflow here, and is exact for every index that could be in bounds.
    double first =
        range.offset(0) + (double) row * range.offset(1) + (double) plane * range.offset(2);
    double end =
        first + range.size(0) + row * (range.size(1) - 1.0) + plane * (range.size(2) - 1.0);
    if (end > array.length()) {
      throw new IndexOutOfBoundsException(
          "%s needs %s elements, but the %s has %s"
              .formatted(region, (long) end, name, array.length()));
    }
    return new Box(position + (int) first, range.size(0), range.size(1), range.size(2), row, plane);
  }

  /** A box of the same size without gaps, from a position on. */
  public Box packedAt(int position) {
    return new Box(position, width, height, depth, width, (long) width * height);
  }

  public int rows() {
    return height * depth;
  }

  public int count() {
    return width * rows();
  }

  /** The position of a row's first element, counting the rows of all planes. */
  public int position(int row) {
    return (int) (start + row % height * rowPitch + row / height * planePitch);
  }

  /** The position after the last element. */
  public int end() {
    return count() == 0 ? start : position(rows() - 1) + width;
  }

  /** Whether it has no gaps. */
  public boolean isDense() {
    return end() - start == count();
  }

  /** This box of a Java array, as pieces that lie end to end from a position on. */
  public List<Run.Piece> pieces(Object array, int position) {
    if (isDense()) {
      return List.of(new Run.Piece(array, start, count(), position));
    }
    return IntStream.range(0, rows())
        .mapToObj(row -> new Run.Piece(array, position(row), width, position + row * width))
        .toList();
  }
}
