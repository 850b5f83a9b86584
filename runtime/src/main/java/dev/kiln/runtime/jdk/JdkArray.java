package dev.kiln.runtime.jdk;

import java.lang.reflect.Array;

/** Stands for {@link Array} in libraries, which may give it anything. */
final class JdkArray {
  private JdkArray() {}

  static int getLength(Object array) {
    if (!array.getClass().isArray()) {
      throw new IllegalArgumentException("Argument is not an array");
    }
    return Array.getLength(array);
  }
}
