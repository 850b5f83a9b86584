package dev.kiln.aparapi;

import dev.kiln.KilnException;
import dev.kiln.runtime.launch.CompiledClass;
import java.lang.reflect.Field;
import java.util.Locale;
import java.util.Objects;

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
      throw new KilnException(kernel + " was built with a field " + words[2] + ". Rebuild it.", e);
    }
  }

  Object get(Object kernel) {
    try {
      return Objects.requireNonNull(field.get(kernel), () -> label + " is null");
    } catch (IllegalAccessException e) {
      throw new KilnException(label + " cannot be read", e);
    }
  }

  void set(Object kernel, Object array) {
    try {
      field.set(kernel, array);
    } catch (IllegalAccessException e) {
      throw new KilnException(label + " cannot be set", e);
    }
  }
}
