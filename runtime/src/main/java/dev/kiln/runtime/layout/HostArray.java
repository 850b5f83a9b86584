package dev.kiln.runtime.layout;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A Java array, taken apart into the leaves that it held at one moment.
 *
 * @param leaves its innermost arrays in order, shared ones as often as they occur
 */
public record HostArray(Shape shape, List<Object> leaves) {

  /** Takes an array apart. If a row is null, the exception calls the array by the given name. */
  public static HostArray of(Object array, String name) {
    int depth = Shape.depthOf(array.getClass());
    int[] middles = new int[depth == 3 ? Array.getLength(array) : 0];
    List<Object> leaves = depth == 1 ? List.of(array) : new ArrayList<>();
    if (depth > 1) {
      Object[] rows = rows(array, name, -1);
      if (depth == 2) {
        leaves = Arrays.asList(rows);
      }
      for (int i = 0; i < middles.length; i++) {
        Object[] inner = rows(rows[i], name, i);
        middles[i] = inner.length;
        leaves.addAll(Arrays.asList(inner));
      }
    }
    int[] lengths = new int[leaves.size()];
    for (int i = 0; i < lengths.length; i++) {
      lengths[i] = Array.getLength(leaves.get(i));
    }
    return new HostArray(new Shape(array.getClass(), middles, lengths), leaves);
  }

  /** Whether the array, of two or three dimensions, still holds these very leaves. */
  public boolean isCurrent(Object array) {
    Object[] rows = (Object[]) array;
    if (shape.depth() == 2) {
      return holds(rows, 0);
    }
    int first = 0;
    for (int i = 0; i < rows.length; i++) {
      if (!(rows[i] instanceof Object[] inner)
          || inner.length != shape.middleLength(i)
          || !holds(inner, first)) {
        return false;
      }
      first += inner.length;
    }
    return true;
  }

  private boolean holds(Object[] rows, int first) {
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] != leaves.get(first + i)) {
        return false;
      }
    }
    return true;
  }

  /** A copy, so that another thread cannot change the rows after they were checked. */
  private static Object[] rows(Object array, String name, int outer) {
    Object[] rows = ((Object[]) array).clone();
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] == null) {
        throw new NullPointerException(
            name + (outer < 0 ? "" : "[" + outer + "]") + "[" + i + "] is null");
      }
    }
    return rows;
  }
}
