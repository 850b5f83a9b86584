package dev.kiln.runtime.jdk;

import java.lang.reflect.Array;

/** Stands for {@link System}. */
final class JdkSystem {
  private JdkSystem() {}

  static void arraycopy(Object source, int from, Object target, int to, int length) {
    int sourceLength = Array.getLength(source);
    int targetLength = Array.getLength(target);
    if (source.getClass() != target.getClass()
        && !(source instanceof Object[] && target instanceof Object[])) {
      throw new ArrayStoreException("arraycopy: type mismatch");
    } else if (from < 0
        || to < 0
        || length < 0
        || from > sourceLength - length
        || to > targetLength - length) {
      throw new ArrayIndexOutOfBoundsException(
          "arraycopy: "
              + length
              + " elements from index "
              + from
              + " of "
              + sourceLength
              + " to index "
              + to
              + " of "
              + targetLength);
    }
    // Either direction suits two arrays, so there is no need to ask whether they are one.
    if (from >= to) {
      for (int i = 0; i < length; i++) {
        Array.set(target, to + i, Array.get(source, from + i));
      }
    } else {
      for (int i = length - 1; i >= 0; i--) {
        Array.set(target, to + i, Array.get(source, from + i));
      }
    }
  }
}
