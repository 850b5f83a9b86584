package dev.kiln.runtime.order;

import dev.kiln.runtime.layout.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Which of the Java arrays in an allocation the device has written since they were last copied
 * whole, either way. A write to any part of one counts for all of it. The scheduler's lock guards
 * this.
 */
final class Changes {
  /** The positions of the arrays that have elements, in order. */
  private final int[] starts;

  /** It has its full size from the start, so that a launch allocates nothing. */
  private final BitSet written;

  /** For each copy under way, those of its arrays that no write has reached since it began. */
  private final List<BitSet> copies = new ArrayList<>(0);

  /** The pieces are whole arrays that fill the allocation. */
  Changes(List<Run.Piece> all) {
    starts =
        all.stream()
            .filter(piece -> piece.length() > 0)
            .mapToInt(Run.Piece::position)
            .sorted()
            .toArray();
    written = new BitSet(starts.length);
  }

  /** Notes a write of at least one element. */
  void add(int from, int to) {
    int first = indexOf(from);
    int end = indexOf(to - 1) + 1;
    written.set(first, end);
    for (int i = 0; i < copies.size(); i++) {
      copies.get(i).clear(first, end);
    }
  }

  boolean has(Run.Piece array) {
    return array.length() > 0 && written.get(indexOf(array.position()));
  }

  /** Notes that a copy of whole arrays is about to be registered. The caller must end it. */
  BitSet begin(List<Run.Piece> arrays) {
    var copy = new BitSet();
    for (Run.Piece array : arrays) {
      if (array.length() > 0) {
        copy.set(indexOf(array.position()));
      }
    }
    copies.add(copy);
    return copy;
  }

  @SuppressWarnings("ReferenceEquality") // Two threads may copy the same arrays.
  void end(BitSet copy, boolean succeeded) {
    copies.removeIf(other -> other == copy);
    if (succeeded) {
      written.andNot(copy);
    }
  }

  private int indexOf(int position) {
    int found = Arrays.binarySearch(starts, position);
    return found >= 0 ? found : -found - 2;
  }
}
