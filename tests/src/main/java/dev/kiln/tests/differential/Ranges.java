package dev.kiln.tests.differential;

import dev.kiln.Range;

/** Makes ranges of any rank. */
public final class Ranges {
  private Ranges() {}

  /** The origin and the group are empty, or as long as the size. */
  public static Range of(int[] size, int[] origin, int[] group) {
    Range range =
        switch (size.length) {
          case 1 -> Range.of(size[0]);
          case 2 -> Range.of(size[0], size[1]);
          default -> Range.of(size[0], size[1], size[2]);
        };
    Range moved =
        switch (origin.length) {
          case 0 -> range;
          case 1 -> range.withOffset(origin[0]);
          case 2 -> range.withOffset(origin[0], origin[1]);
          default -> range.withOffset(origin[0], origin[1], origin[2]);
        };
    return switch (group.length) {
      case 0 -> moved;
      case 1 -> moved.withGroup(group[0]);
      case 2 -> moved.withGroup(group[0], group[1]);
      default -> moved.withGroup(group[0], group[1], group[2]);
    };
  }

  /** One past the last index in a dimension. */
  public static int end(Range range, int dimension) {
    return range.offset(dimension) + range.size(dimension);
  }
}
