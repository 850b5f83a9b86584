package dev.kiln.runtime.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the leaves of an array lie in one buffer. It is immutable. */
public final class Placement {
  /** Elements that lie side by side. */
  public record Stretch(int position, int count) {}

  private final Shape shape;
  private final int[] positions;
  private final int from;
  private final int to;

  /** The leaves that have elements, each once, as position and end in one long, sorted. */
  private final long[] spans;

  private final boolean repeats;
  private final boolean dense;
  private volatile int @Nullable [] rows;

  /** Places each leaf at its position. Two leaves are either the same memory or disjoint. */
  public Placement(Shape shape, int... positions) {
    this.shape = shape;
    this.positions = positions;
    long[] all = new long[positions.length];
    int count = 0;
    for (int i = 0; i < positions.length; i++) {
      if (shape.leafLength(i) > 0) {
        all[count++] = (long) positions[i] << 32 | (positions[i] + (long) shape.leafLength(i));
      }
    }
    Arrays.sort(all, 0, count);
    int unique = 0;
    int elements = 0;
    for (int i = 0; i < count; i++) {
      if (unique == 0 || all[i] != all[unique - 1]) {
        all[unique++] = all[i];
        elements += end(all[i]) - begin(all[i]);
      }
    }
    spans = Arrays.copyOf(all, unique);
    repeats = unique < count;
    from = unique == 0 ? 0 : begin(spans[0]);
    to = unique == 0 ? 0 : end(spans[unique - 1]);
    dense = elements == to - from;
  }

  public Shape shape() {
    return shape;
  }

  /** The position of a leaf's element 0. */
  public int position(int leaf) {
    return positions[leaf];
  }

  /** The same for the leaf at some subscripts; -1 if there is none, or it has no elements. */
  public int find(long... subscripts) {
    int start = start();
    int length = shape.length();
    for (long subscript : subscripts) {
      if (subscript < 0 || subscript >= length) {
        return -1;
      }
      int pair = 2 * (start + (int) subscript);
      start = rows()[pair];
      length = rows()[pair + 1];
    }
    return length > 0 ? start : -1;
  }

  /** The position of element 0 in one dimension. With more, the row table says it all. */
  public int start() {
    return shape.depth() == 1 ? positions[0] : 0;
  }

  /** The least position of any element. */
  public int from() {
    return from;
  }

  /** The position after the last element. */
  public int to() {
    return to;
  }

  /** The number of distinct elements. */
  public int count() {
    return Arrays.stream(spans).mapToInt(span -> end(span) - begin(span)).sum();
  }

  /** The elements in the array's order, in as few stretches as there can be. */
  public List<Stretch> stretches() {
    var stretches = new ArrayList<Stretch>(1);
    for (int leaf = 0; leaf < positions.length; leaf++) {
      int length = shape.leafLength(leaf);
      Stretch last = stretches.isEmpty() ? null : stretches.get(stretches.size() - 1);
      if (last != null && last.position() + last.count() == positions[leaf]) {
        stretches.set(stretches.size() - 1, new Stretch(last.position(), last.count() + length));
      } else if (length > 0) {
        stretches.add(new Stretch(positions[leaf], length));
      }
    }
    return stretches;
  }

  /** Whether it holds one leaf twice. */
  public boolean repeats() {
    return repeats;
  }

  /** Whether every position between {@link #from} and {@link #to} is one of its elements. */
  public boolean isDense() {
    return dense;
  }

  /** Whether the other has the same shape in the same places. */
  public boolean matches(Placement other) {
    return equals(other)
        || (Arrays.equals(positions, other.positions) && shape.matches(other.shape));
  }

  /** Whether both are matrices, and one begins with all the rows of the other. */
  public boolean beginsLike(Placement other) {
    int common = Math.min(positions.length, other.positions.length);
    return shape.depth() == 2
        && other.shape.depth() == 2
        && Arrays.equals(positions, 0, common, other.positions, 0, common);
  }

  /** Whether it shares an element with another array of the same buffer. */
  public boolean overlaps(Placement other) {
    int i = 0;
    int j = 0;
    while (i < spans.length && j < other.spans.length) {
      if (end(spans[i]) <= begin(other.spans[j])) {
        i++;
      } else if (end(other.spans[j]) <= begin(spans[i])) {
        j++;
      } else {
        return true;
      }
    }
    return false;
  }

  /** A part of the outermost dimension, which the caller has checked. */
  public Placement slice(int offset, int length) {
    return new Placement(
        shape.slice(offset, length),
        shape.depth() == 1
            ? new int[] {positions[0] + offset}
            : Arrays.copyOfRange(
                positions, shape.leavesBefore(offset), shape.leavesBefore(offset + length)));
  }

  /** The table through which a kernel finds the inner arrays. Callers must not change it. */
  public int[] rows() {
    int[] table = rows;
    if (table == null) {
      int middles = shape.depth() == 3 ? shape.length() : 0;
      // OpenCL has no empty buffers.
      table = new int[2 * Math.max(1, middles + positions.length)];
      int pair = middles;
      for (int i = 0; i < middles; i++) {
        table[2 * i] = shape.isNullMiddle(i) ? -1 : pair;
        table[2 * i + 1] = shape.middleLength(i);
        pair += shape.middleLength(i);
      }
      for (int i = 0; i < positions.length; i++) {
        table[2 * (middles + i)] = shape.isNullLeaf(i) ? -1 : positions[i];
        table[2 * (middles + i) + 1] = shape.leafLength(i);
      }
      rows = table;
    }
    return table;
  }

  private static int begin(long span) {
    return (int) (span >> 32);
  }

  private static int end(long span) {
    return (int) span;
  }
}
