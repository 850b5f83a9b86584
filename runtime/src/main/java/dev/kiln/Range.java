package dev.kiln;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The indexes that a launch runs over, in one to three dimensions. It is immutable. */
public final class Range {
  private static final int[] UNSET = {};

  private final int[] size;
  private final int[] group;
  private final int[] offset;
  private final long count;

  private Range(int[] size, int[] group, int[] offset) {
    this.size = size;
    this.group = group;
    this.offset = offset;
    long product = 1;
    for (int d = 0; d < size.length; d++) {
      if (size[d] < 0 || offset(d) < 0) {
        throw new IllegalArgumentException("A size or offset is negative in " + this);
      }
      if (group(d) < 1) {
        throw new IllegalArgumentException("A group size is less than 1 in " + this);
      }
      if (size[d] > Integer.MAX_VALUE - offset(d)) {
        throw new IllegalArgumentException("An index does not fit an int in " + this);
      }
      if (size[d] > 0 && product > Long.MAX_VALUE / 2 / size[d]) {
        throw new IllegalArgumentException("There are more than 2^62 work-items in " + this);
      }
      product *= size[d];
    }
    count = product;
  }

  /** One work-item in a group of its own: a single task. */
  public static Range single() {
    return of(1).withGroup(1);
  }

  /** The indexes from 0 up to {@code x}. */
  public static Range of(int x) {
    return new Range(new int[] {x}, UNSET, UNSET);
  }

  /** A grid. Neighbours in dimension 0 should touch neighbouring memory. */
  public static Range of(int x, int y) {
    return new Range(new int[] {x, y}, UNSET, UNSET);
  }

  /** A volume. */
  public static Range of(int x, int y, int z) {
    return new Range(new int[] {x, y, z}, UNSET, UNSET);
  }

  /** This one-dimensional range, in groups of {@code x} work-items. */
  public Range withGroup(int x) {
    return new Range(size, ofRank("group", x), offset);
  }

  /** This two-dimensional range, in groups of the given shape. */
  public Range withGroup(int x, int y) {
    return new Range(size, ofRank("group", x, y), offset);
  }

  /** This three-dimensional range, in groups of the given shape. */
  public Range withGroup(int x, int y, int z) {
    return new Range(size, ofRank("group", x, y, z), offset);
  }

  /** This one-dimensional range, starting at index {@code x}. */
  public Range withOffset(int x) {
    return new Range(size, group, ofRank("offset", x));
  }

  /** This two-dimensional range, starting at the given indexes. */
  public Range withOffset(int x, int y) {
    return new Range(size, group, ofRank("offset", x, y));
  }

  /** This three-dimensional range, starting at the given indexes. */
  public Range withOffset(int x, int y, int z) {
    return new Range(size, group, ofRank("offset", x, y, z));
  }

  /**
   * Cuts the last dimension into consecutive ranges of nearly equal size, in whole groups: one for
   * each device or queue. Some are empty if there are more parts than groups.
   */
  public List<Range> split(int parts) {
    if (parts < 1) {
      throw new IllegalArgumentException("Cannot split a range into " + parts + " parts");
    }
    int last = size.length - 1;
    long groups = (size[last] + (long) group(last) - 1) / group(last);
    var ranges = new ArrayList<Range>();
    int from = 0;
    for (long part = 1; part <= parts; part++) {
      int to = (int) Math.min(size[last], groups * part / parts * group(last));
      int[] sizes = size.clone();
      int[] offsets = Arrays.copyOf(offset, size.length);
      sizes[last] = to - from;
      offsets[last] += from;
      ranges.add(new Range(sizes, group, offsets));
      from = to;
    }
    return List.copyOf(ranges);
  }

  /** The number of dimensions. */
  public int rank() {
    return size.length;
  }

  /** The number of work-items. */
  public long count() {
    return count;
  }

  /** The number of indexes in a dimension; 1 past the rank. */
  public int size(int dimension) {
    return dimension < size.length ? size[dimension] : 1;
  }

  /** The first index in a dimension; 0 past the rank. */
  public int offset(int dimension) {
    return dimension < offset.length ? offset[dimension] : 0;
  }

  /** Whether a group size was given. If not, Kiln chooses one. */
  public boolean hasGroup() {
    return group.length > 0;
  }

  /** The group size in a dimension; 1 past the rank, or if none was given. */
  public int group(int dimension) {
    return dimension < group.length ? group[dimension] : 1;
  }

  private int[] ofRank(String what, int... values) {
    if (values.length != size.length) {
      throw new IllegalArgumentException(
          "The " + what + " has rank " + values.length + ", but " + this + " has rank " + rank());
    }
    return values;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Range that
        && Arrays.equals(size, that.size)
        && Arrays.equals(group, that.group)
        && offset(0) == that.offset(0)
        && offset(1) == that.offset(1)
        && offset(2) == that.offset(2);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * Arrays.hashCode(size) + Arrays.hashCode(group)) + offset(0);
  }

  @Override
  public String toString() {
    return call("Range.of", size) + call(".withGroup", group) + call(".withOffset", offset);
  }

  private static String call(String method, int[] values) {
    return values.length == 0
        ? ""
        : Arrays.stream(values)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(", ", method + "(", ")"));
  }
}
