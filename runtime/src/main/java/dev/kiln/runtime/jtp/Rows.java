package dev.kiln.runtime.jtp;

import dev.kiln.runtime.layout.Shape;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;

/**
 * How a split kernel finds the elements of an array of arrays, in place. Its code has one int for
 * the position of an element: the number of the leaf, shifted left, plus the index in that leaf.
 */
final class Rows {
  private Rows() {}

  /** The bits of a position that the index takes. */
  static int shift(Shape shape) {
    int longest = 1;
    for (int i = 0; i < shape.leafCount(); i++) {
      longest = Math.max(longest, shape.leafLength(i));
    }
    return Integer.SIZE - Integer.numberOfLeadingZeros(longest - 1);
  }

  /** Whether every element has a position. Many short rows beside a very long one may not. */
  static boolean fits(Shape shape) {
    return shape.depth() == 1 || (long) shape.leafCount() << shift(shape) <= 1L << Integer.SIZE;
  }

  /** The innermost arrays in order, as an array of two dimensions. */
  static Object[] leaves(Shape shape, Object[] array) {
    if (shape.depth() == 2) {
      return array;
    }
    return Arrays.stream(array)
        .filter(Objects::nonNull)
        .flatMap(middle -> Arrays.stream((Object[]) middle))
        .toArray(
            count ->
                (Object[]) Array.newInstance(shape.type().componentType().componentType(), count));
  }

  /** The position and the length of each inner array, the outermost array's first. */
  static int[] table(Shape shape, Object[] array) {
    int middles = shape.depth() == 3 ? array.length : 0;
    int[] table = new int[2 * (middles + shape.leafCount())];
    int pair = middles;
    for (int i = 0; i < middles; i++) {
      table[2 * i] = array[i] == null ? -1 : pair;
      table[2 * i + 1] = array[i] == null ? 0 : Array.getLength(array[i]);
      pair += table[2 * i + 1];
    }
    int shift = shift(shape);
    for (int leaf = 0; leaf < shape.leafCount(); leaf++) {
      table[2 * (middles + leaf)] = shape.isNullLeaf(leaf) ? -1 : leaf << shift;
      table[2 * (middles + leaf) + 1] = shape.leafLength(leaf);
    }
    return table;
  }
}
