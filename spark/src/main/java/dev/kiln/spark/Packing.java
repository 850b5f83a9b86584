package dev.kiln.spark;

import java.lang.reflect.Array;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Copies a value of each row into one primitive array. It never converts or pads. */
final class Packing {
  /** JVMs refuse the last few lengths of an int. */
  private static final int LONGEST = Integer.MAX_VALUE - 8;

  private final String what;
  private final Object array;
  private final int width;

  private Packing(String what, Class<?> element, int rows, int width) {
    if ((long) rows * width > LONGEST) {
      throw new IllegalArgumentException(
          "%s has %s elements in each of %s rows, which no array can hold. Lower maxRows."
              .formatted(what, width, rows));
    }
    this.what = what;
    this.width = width;
    array = Array.newInstance(element, rows * width);
  }

  /** Packs at least one row. Messages start with {@code what}. */
  static <T, A> A pack(String what, Class<A> type, List<T> rows, Function<? super T, ?> value) {
    Class<?> element = type.getComponentType();
    if (element == null || !element.isPrimitive()) {
      throw new IllegalArgumentException(
          "Rows are packed into an array of primitives, such as float[], not "
              + type.getSimpleName());
    }
    Object first = value.apply(rows.get(0));
    var packing = new Packing(what, element, rows.size(), width(first));
    packing.putRow(0, first);
    for (int row = 1; row < rows.size(); row++) {
      packing.putRow(row, value.apply(rows.get(row)));
    }
    return type.cast(packing.array);
  }

  private static int width(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.size();
    }
    return value != null && value.getClass().isArray() ? Array.getLength(value) : 1;
  }

  private void putRow(int row, @Nullable Object value) {
    if (value != null && width(value) != width) {
      throw new IllegalArgumentException(
          "%s has length %s in row %s of a batch, but %s in its first row"
              .formatted(what, width(value), row, width));
    }
    int at = row * width;
    if (value instanceof List<?> list) {
      for (Object element : list) {
        put(row, at++, element);
      }
    } else if (value != null && value.getClass() == array.getClass()) {
      System.arraycopy(value, 0, array, at, width);
    } else {
      put(row, at, value);
    }
  }

  /** {@code Array.set} would be a native call for each element, and would widen silently. */
  private void put(int row, int at, @Nullable Object value) {
    if (array instanceof float[] floats && value instanceof Float f) {
      floats[at] = f;
    } else if (array instanceof double[] doubles && value instanceof Double d) {
      doubles[at] = d;
    } else if (array instanceof int[] ints && value instanceof Integer i) {
      ints[at] = i;
    } else if (array instanceof long[] longs && value instanceof Long l) {
      longs[at] = l;
    } else if (array instanceof short[] shorts && value instanceof Short s) {
      shorts[at] = s;
    } else if (array instanceof byte[] bytes && value instanceof Byte b) {
      bytes[at] = b;
    } else if (array instanceof char[] chars && value instanceof Character c) {
      chars[at] = c;
    } else if (array instanceof boolean[] booleans && value instanceof Boolean z) {
      booleans[at] = z;
    } else {
      String found = value == null ? "null" : value.getClass().getSimpleName();
      throw new IllegalArgumentException(
          "%s has a %s in row %s of a batch, which %s cannot hold"
              .formatted(what, found, row, array.getClass().getSimpleName()));
    }
  }
}
