package dev.kiln.aparapi;

import dev.kiln.Range;
import java.util.function.IntUnaryOperator;

/** Makes either library's range, whatever its rank. */
final class Ranges {
  private Ranges() {}

  /** The rank is the length of {@code size}. An empty group is none. */
  static Range of(int[] size, int[] group, int[] offset) {
    Range range =
        switch (size.length) {
          case 1 -> Range.of(size[0]).withOffset(offset[0]);
          case 2 -> Range.of(size[0], size[1]).withOffset(offset[0], offset[1]);
          default ->
              Range.of(size[0], size[1], size[2]).withOffset(offset[0], offset[1], offset[2]);
        };
    return switch (group.length == 0 ? 0 : size.length) {
      case 0 -> range;
      case 1 -> range.withGroup(group[0]);
      case 2 -> range.withGroup(group[0], group[1]);
      default -> range.withGroup(group[0], group[1], group[2]);
    };
  }

  /** A range for a kernel's state, which only reads its sizes. */
  static com.aparapi.Range forState(IntUnaryOperator size, IntUnaryOperator group) {
    return com.aparapi.Range.create3D(
        size.applyAsInt(0),
        size.applyAsInt(1),
        size.applyAsInt(2),
        group.applyAsInt(0),
        group.applyAsInt(1),
        group.applyAsInt(2));
  }
}
