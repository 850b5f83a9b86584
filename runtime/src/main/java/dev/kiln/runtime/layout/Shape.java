package dev.kiln.runtime.layout;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The lengths of an array of one to three dimensions. Its innermost arrays are its leaves. */
public final class Shape {
  /** The length that is kept for a null row. */
  static final int NULL = -1;

  private static final int[] NONE = {};

  private final Class<?> type;
  private final int depth;

  /** In three dimensions, the number of leaves of each element of the outermost array. */
  private final int[] middles;

  private final int[] leaves;
  private final int shortestMiddle;
  private final int shortestLeaf;

  Shape(Class<?> type, int[] middles, int[] leaves) {
    this.type = type;
    this.middles = middles;
    this.leaves = leaves;
    depth = depthOf(type);
    shortestMiddle = least(middles);
    shortestLeaf = least(leaves);
  }

  /** A rectangular shape. */
  public static Shape of(Class<?> type, int... lengths) {
    int depth = depthOf(type);
    if (lengths.length != depth || least(lengths) < 0) {
      throw new IllegalArgumentException(
          Arrays.toString(lengths) + " cannot be the lengths of " + type.getTypeName());
    }
    long count = 1;
    for (int length : lengths) {
      count = checkedCount(count * length);
    }
    int[] middles = depth == 3 ? filled(lengths[0], lengths[1]) : NONE;
    int leafCount = depth == 1 ? 1 : depth == 2 ? lengths[0] : lengths[0] * lengths[1];
    return new Shape(type, middles, filled(leafCount, lengths[depth - 1]));
  }

  /** A number of elements that one buffer can hold, whose positions are ints. */
  public static int checkedCount(long count) {
    if (count > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "An array has " + count + " elements in all, and the limit is " + Integer.MAX_VALUE);
    }
    return (int) count;
  }

  static int depthOf(Class<?> type) {
    int depth = 0;
    for (Class<?> c = type; c.isArray(); c = c.getComponentType()) {
      depth++;
    }
    if (depth < 1 || depth > 3) {
      throw new IllegalArgumentException(
          "Expected an array of one to three dimensions, but got " + type.getTypeName());
    }
    return depth;
  }

  /** The class of the Java array. */
  public Class<?> type() {
    return type;
  }

  public int depth() {
    return depth;
  }

  /** The length of the outermost dimension. */
  public int length() {
    return depth == 1 ? leaves[0] : depth == 2 ? leaves.length : middles.length;
  }

  public int leafCount() {
    return leaves.length;
  }

  public int leafLength(int leaf) {
    return Math.max(leaves[leaf], 0);
  }

  public boolean isNullLeaf(int leaf) {
    return leaves[leaf] == NULL;
  }

  public boolean hasNullRows() {
    return shortestMiddle == NULL || shortestLeaf == NULL;
  }

  /** The least length among the arrays that many levels down; 0 if there are none. */
  public int shortest(int levels) {
    return levels == 0
        ? length()
        : Math.max(levels == depth - 1 ? shortestLeaf : shortestMiddle, 0);
  }

  /** The greatest length among them. */
  public int longest(int levels) {
    return levels == 0
        ? length()
        : Math.max(Arrays.stream(levels == depth - 1 ? leaves : middles).max().orElse(0), 0);
  }

  /** Makes a Java array of this shape out of the given leaves. */
  public Object assemble(IntFunction<Object> leaf) {
    if (depth == 1) {
      return leaf.apply(0);
    }
    var outer = (Object[]) Array.newInstance(type.getComponentType(), length());
    int next = 0;
    for (int i = 0; i < outer.length; i++) {
      if (depth == 2) {
        outer[i] = isNullLeaf(i) ? null : leaf.apply(i);
      } else if (!isNullMiddle(i)) {
        var middle = (Object[]) Array.newInstance(type.componentType().componentType(), middles[i]);
        for (int j = 0; j < middle.length; j++, next++) {
          middle[j] = isNullLeaf(next) ? null : leaf.apply(next);
        }
        outer[i] = middle;
      }
    }
    return outer;
  }

  /** Whether the other has the same class and lengths. */
  public boolean matches(Shape other) {
    return type == other.type
        && Arrays.equals(middles, other.middles)
        && Arrays.equals(leaves, other.leaves);
  }

  int middleLength(int index) {
    return Math.max(middles[index], 0);
  }

  boolean isNullMiddle(int index) {
    return middles[index] == NULL;
  }

  /** The number of leaves before an element of the outermost array, in two or three dimensions. */
  int leavesBefore(int index) {
    return depth == 2 ? index : IntStream.range(0, index).map(this::middleLength).sum();
  }

  Shape slice(int offset, int length) {
    if (depth == 1) {
      return new Shape(type, NONE, new int[] {length});
    }
    return new Shape(
        type,
        depth == 3 ? Arrays.copyOfRange(middles, offset, offset + length) : NONE,
        Arrays.copyOfRange(leaves, leavesBefore(offset), leavesBefore(offset + length)));
  }

  @Override
  public String toString() {
    String name = type.getTypeName() + " of length " + length();
    return depth == 1
        ? name
        : name
            + " with "
            + IntStream.range(0, leaves.length).map(this::leafLength).sum()
            + " elements";
  }

  private static int[] filled(int count, int value) {
    int[] array = new int[count];
    Arrays.fill(array, value);
    return array;
  }

  private static int least(int[] values) {
    int least = values.length == 0 ? 0 : Integer.MAX_VALUE;
    for (int value : values) {
      least = Math.min(least, value);
    }
    return least;
  }
}
