package dev.kiln.runtime.layout;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A Java array, taken apart into the leaves that it held at one moment.
 *
 * @param leaves its innermost arrays in order, shared ones as often as they occur
 */
public record HostArray(Shape shape, List<Object> leaves) {

  /** Takes an array apart. If a row is null, the exception calls the array by the given name. */
  public static HostArray of(Object array, String name) {
    HostArray host = withNullRows(array);
    if (host.shape.hasNullRows()) {
      Object[] rows = (Object[]) array;
      for (int i = 0; i < rows.length; i++) {
        Objects.requireNonNull(rows[i], name + "[" + i + "] is null");
        of(rows[i], name + "[" + i + "]");
      }
    }
    return host;
  }

  /** Another leaf stands in for a null one, which the shape gives no elements. */
  public static HostArray withNullRows(Object array) {
    int depth = Shape.depthOf(array.getClass());
    if (depth == 1) {
      return new HostArray(Shape.of(array.getClass(), Array.getLength(array)), List.of(array));
    }
    // A copy, so that another thread cannot change the rows after they were measured.
    Object[] rows = ((Object[]) array).clone();
    List<Object> leaves = depth == 2 ? Arrays.asList(rows) : new ArrayList<>();
    int[] middles = new int[depth == 3 ? rows.length : 0];
    for (int i = 0; i < middles.length; i++) {
      middles[i] = length(rows[i]);
      leaves.addAll(rows[i] instanceof Object[] inner ? Arrays.asList(inner) : List.of());
    }
    int[] lengths = new int[leaves.size()];
    for (int i = 0; i < lengths.length; i++) {
      lengths[i] = length(leaves.get(i));
    }
    var shape = new Shape(array.getClass(), middles, lengths);
    if (shape.hasNullRows()) {
      Object other =
          leaves.stream()
              .filter(Objects::nonNull)
              .findFirst()
              .orElseGet(() -> Array.newInstance(ElementType.of(array.getClass()).javaType(), 0));
      leaves.replaceAll(leaf -> leaf == null ? other : leaf);
    }
    return new HostArray(shape, leaves);
  }

  /** Whether it has a leaf that is no stand-in. */
  public boolean hasLeaves() {
    return IntStream.range(0, leaves.size()).anyMatch(leaf -> !shape.isNullLeaf(leaf));
  }

  private static int length(@Nullable Object row) {
    return row == null ? Shape.NULL : Array.getLength(row);
  }

  /** Whether the array, of two or three dimensions, still holds these very leaves. */
  public boolean isCurrent(Object array) {
    Object[] rows = (Object[]) array;
    if (shape.depth() == 2) {
      return holds(rows, 0);
    }
    int first = 0;
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] instanceof Object[] inner
          ? shape.isNullMiddle(i) || inner.length != shape.middleLength(i) || !holds(inner, first)
          : !shape.isNullMiddle(i)) {
        return false;
      }
      first += shape.middleLength(i);
    }
    return true;
  }

  private boolean holds(Object[] rows, int first) {
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] != (shape.isNullLeaf(first + i) ? null : leaves.get(first + i))) {
        return false;
      }
    }
    return true;
  }
}
