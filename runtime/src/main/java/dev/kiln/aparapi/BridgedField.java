package dev.kiln.aparapi;

import dev.kiln.KilnException;
import dev.kiln.runtime.launch.CompiledClass;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An array field that does not reach the device as it is.
 *
 * @param length that of a private array
 * @param label what errors call it
 */
record BridgedField(Field field, Space space, int length, String label) {
  enum Space {
    /** It holds {@code AtomicInteger}s. */
    GLOBAL,
    LOCAL,
    PRIVATE
  }

  /** Reads a launcher's four words. */
  static BridgedField of(CompiledClass kernels, String kernel, String text) {
    String[] words = text.split(" ", -1);
    Class<?> declaring = kernels.owner();
    for (int up = Integer.parseInt(words[1]); up > 0; up--) {
      declaring = Objects.requireNonNullElse(declaring.getSuperclass(), declaring);
    }
    try {
      Field field = declaring.getDeclaredField(words[2]);
      kernels.open(field);
      return new BridgedField(
          field,
          Space.valueOf(words[0].toUpperCase(Locale.ROOT)),
          Integer.parseInt(words[3]),
          kernel + ": field " + words[2]);
    } catch (NoSuchFieldException e) {
      throw new KilnException(
          words[2].startsWith("val$")
              ? "%s captures %s through another class. Make it a field of the kernel."
                  .formatted(kernel, words[2].substring("val$".length()))
              : kernel + " was built with a field " + words[2] + ". Rebuild it.",
          e);
    }
  }

  Object get(Object kernel) {
    try {
      return Objects.requireNonNull(field.get(kernel), () -> label + " is null");
    } catch (IllegalAccessException e) {
      throw new KilnException(label + " cannot be read", e);
    }
  }

  /** The length of each dimension of a local field. */
  int[] shape(Object kernel) {
    return shape(get(kernel), field.getType());
  }

  private int[] shape(@Nullable Object array, Class<?> type) {
    int length = array == null ? 0 : Array.getLength(array);
    if (!type.componentType().isArray()) {
      return new int[] {length};
    }
    int[] row = shape(length == 0 ? null : Array.get(array, 0), type.componentType());
    for (int i = 0; i < length; i++) {
      Object other = Array.get(array, i);
      if (other == null || !Arrays.equals(shape(other, type.componentType()), row)) {
        throw new IllegalArgumentException(
            label + " is local memory, so its rows must all exist and have one length");
      }
    }
    return IntStream.concat(IntStream.of(length), IntStream.of(row)).toArray();
  }

  void set(Object kernel, Object array) {
    try {
      field.set(kernel, array);
    } catch (IllegalAccessException e) {
      throw new KilnException(label + " cannot be set", e);
    }
  }
}
