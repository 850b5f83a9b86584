package dev.kiln.runtime.jdk;

import java.lang.reflect.Array;
import java.util.Comparator;
import java.util.Objects;

/** Stands for {@link java.util.Arrays}. */
final class JdkArrays {
  /** Up to this length, insertion is faster than a heap. */
  private static final int SHORT = 16;

  private JdkArrays() {}

  static boolean[] copyOf(boolean[] original, int length) {
    return (boolean[]) copy(original, 0, new boolean[length]);
  }

  static byte[] copyOf(byte[] original, int length) {
    return (byte[]) copy(original, 0, new byte[length]);
  }

  static short[] copyOf(short[] original, int length) {
    return (short[]) copy(original, 0, new short[length]);
  }

  static char[] copyOf(char[] original, int length) {
    return (char[]) copy(original, 0, new char[length]);
  }

  static int[] copyOf(int[] original, int length) {
    return (int[]) copy(original, 0, new int[length]);
  }

  static long[] copyOf(long[] original, int length) {
    return (long[]) copy(original, 0, new long[length]);
  }

  static float[] copyOf(float[] original, int length) {
    return (float[]) copy(original, 0, new float[length]);
  }

  static double[] copyOf(double[] original, int length) {
    return (double[]) copy(original, 0, new double[length]);
  }

  static boolean[] copyOfRange(boolean[] original, int from, int to) {
    checkOrder(from, to);
    return (boolean[]) copy(original, from, new boolean[to - from]);
  }

  static byte[] copyOfRange(byte[] original, int from, int to) {
    checkOrder(from, to);
    return (byte[]) copy(original, from, new byte[to - from]);
  }

  static short[] copyOfRange(short[] original, int from, int to) {
    checkOrder(from, to);
    return (short[]) copy(original, from, new short[to - from]);
  }

  static char[] copyOfRange(char[] original, int from, int to) {
    checkOrder(from, to);
    return (char[]) copy(original, from, new char[to - from]);
  }

  static int[] copyOfRange(int[] original, int from, int to) {
    checkOrder(from, to);
    return (int[]) copy(original, from, new int[to - from]);
  }

  static long[] copyOfRange(long[] original, int from, int to) {
    checkOrder(from, to);
    return (long[]) copy(original, from, new long[to - from]);
  }

  static float[] copyOfRange(float[] original, int from, int to) {
    checkOrder(from, to);
    return (float[]) copy(original, from, new float[to - from]);
  }

  static double[] copyOfRange(double[] original, int from, int to) {
    checkOrder(from, to);
    return (double[]) copy(original, from, new double[to - from]);
  }

  private static void checkOrder(int from, int to) {
    if (from > to) {
      throw new IllegalArgumentException(from + " > " + to);
    }
  }

  private static Object copy(Object original, int from, Object copy) {
    int length = Array.getLength(original);
    if (from < 0 || from > length) {
      throw new ArrayIndexOutOfBoundsException(from);
    }
    for (int i = 0; i < Array.getLength(copy); i++) {
      if (i < length - from) {
        Array.set(copy, i, Array.get(original, from + i));
      }
    }
    return copy;
  }

  static boolean equals(Object a, Object b) {
    return (a == null || b == null)
        ? a == null && b == null
        : Array.getLength(a) == Array.getLength(b) && mismatch(a, b) < 0;
  }

  static boolean equals(Object[] a, Object[] b) {
    return equals((Object) a, b);
  }

  static int mismatch(Object a, Object b) {
    return differ(a, 0, Array.getLength(a), b, 0, Array.getLength(b));
  }

  static int mismatch(Object a, int aFrom, int aTo, Object b, int bFrom, int bTo) {
    checkRange(Array.getLength(a), aFrom, aTo);
    checkRange(Array.getLength(b), bFrom, bTo);
    return differ(a, aFrom, aTo - aFrom, b, bFrom, bTo - bFrom);
  }

  private static int differ(Object a, int aFrom, int aLength, Object b, int bFrom, int bLength) {
    int length = Math.min(aLength, bLength);
    for (int i = 0; i < length; i++) {
      if (!Objects.equals(Array.get(a, aFrom + i), Array.get(b, bFrom + i))) {
        return i;
      }
    }
    return aLength == bLength ? -1 : length;
  }

  static boolean equals(Object a, int aFrom, int aTo, Object b, int bFrom, int bTo) {
    return mismatch(a, aFrom, aTo, b, bFrom, bTo) < 0;
  }

  static int compare(Object a, Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    int at = mismatch(a, b);
    return at >= 0 && at < Math.min(Array.getLength(a), Array.getLength(b))
        ? natural(Array.get(a, at), Array.get(b, at))
        : Array.getLength(a) - Array.getLength(b);
  }

  static int hashCode(Object array) {
    if (array == null) {
      return 0;
    }
    int hash = 1;
    for (int i = 0; i < Array.getLength(array); i++) {
      hash = 31 * hash + Objects.hashCode(Array.get(array, i));
    }
    return hash;
  }

  static int hashCode(Object[] array) {
    return hashCode((Object) array);
  }

  static void sort(Object array) {
    sortRange(array, 0, Array.getLength(array));
  }

  static void sort(Object array, int from, int to) {
    checkRange(Array.getLength(array), from, to);
    sortRange(array, from, to);
  }

  static void sort(Object[] array) {
    sortObjects(array, JdkArrays::natural);
  }

  static void sort(Object[] array, Comparator<Object> order) {
    sortObjects(array, order == null ? JdkArrays::natural : order);
  }

  /**
   * Below 32 elements it compares the pairs that the JDK does, so even a comparator that is no true
   * order, such as one that meets a NaN, gives Java's result.
   */
  private static void sortObjects(Object[] array, Comparator<Object> order) {
    int sorted = 1;
    boolean falling = false;
    for (; sorted < array.length; sorted++) {
      boolean falls = order.compare(array[sorted], array[sorted - 1]) < 0;
      if (sorted > 1 && falls != falling) {
        break;
      }
      falling = falls;
    }
    for (int i = 0; falling && i < sorted / 2; i++) {
      swap(array, i, sorted - 1 - i);
    }
    for (int next = sorted; next < array.length; next++) {
      int place = 0;
      for (int end = next; place < end; ) {
        int middle = (place + end) >>> 1;
        if (order.compare(array[next], array[middle]) < 0) {
          end = middle;
        } else {
          place = middle + 1;
        }
      }
      for (int i = next; i > place; i--) {
        swap(array, i, i - 1);
      }
    }
  }

  private static void checkRange(int length, int from, int to) {
    if (from > to) {
      throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
    } else if (from < 0 || to > length) {
      throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }
  }

  /** A heap needs neither a stack nor more memory. Equal primitives cannot be told apart. */
  private static void sortRange(Object array, int from, int to) {
    // This shows the compiler which elements a sort may change, so it can tell when two overlap.
    for (int i = from; i < to; i++) {
      Array.set(array, i, Array.get(array, i));
    }
    if (to - from <= SHORT) {
      insert(array, from, to);
      return;
    }
    int size = to - from;
    for (int unsifted = size / 2; size > 1; ) {
      if (unsifted > 0) {
        unsifted--;
      } else {
        size--;
        swap(array, from, from + size);
      }
      for (int parent = unsifted; parent < size / 2; ) {
        int child = 2 * parent + 1;
        if (child + 1 < size && isBefore(array, from + child, from + child + 1)) {
          child++;
        }
        if (!isBefore(array, from + parent, from + child)) {
          break;
        }
        swap(array, from + parent, from + child);
        parent = child;
      }
    }
  }

  private static void insert(Object array, int from, int to) {
    for (int next = from + 1; next < to; next++) {
      for (int i = next; i > from && isBefore(array, i, i - 1); i--) {
        swap(array, i, i - 1);
      }
    }
  }

  private static boolean isBefore(Object array, int i, int j) {
    return natural(Array.get(array, i), Array.get(array, j)) < 0;
  }

  @SuppressWarnings("unchecked")
  private static int natural(Object a, Object b) {
    return ((Comparable<Object>) a).compareTo(b);
  }

  private static void swap(Object array, int i, int j) {
    Object first = Array.get(array, i);
    Array.set(array, i, Array.get(array, j));
    Array.set(array, j, first);
  }

  static JdkStream<Object> stream(Object[] array) {
    return JdkIntStream.range(0, array.length).mapToObj(i -> array[i]);
  }

  static JdkIntStream stream(int[] array) {
    return stream(array, 0, array.length);
  }

  static JdkLongStream stream(long[] array) {
    return stream(array, 0, array.length);
  }

  static JdkDoubleStream stream(double[] array) {
    return stream(array, 0, array.length);
  }

  static JdkIntStream stream(int[] array, int from, int to) {
    return positions(from, to, array.length).map(i -> array[i]);
  }

  static JdkLongStream stream(long[] array, int from, int to) {
    return positions(from, to, array.length).mapToLong(i -> array[i]);
  }

  static JdkDoubleStream stream(double[] array, int from, int to) {
    return positions(from, to, array.length).mapToDouble(i -> array[i]);
  }

  private static JdkIntStream positions(int from, int to, int length) {
    if (from > to) {
      throw new ArrayIndexOutOfBoundsException("origin(" + from + ") > fence(" + to + ")");
    } else if (from < 0 || to > length) {
      throw new ArrayIndexOutOfBoundsException(
          "Array index out of range: " + (from < 0 ? from : to));
    }
    return JdkIntStream.range(from, to);
  }
}
