package dev.kiln.tests.differential;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the first difference between values. Zeros of two signs differ; two NaNs do not. */
final class Difference {
  private final int ulps;
  private @Nullable String first;

  Difference(int ulps) {
    this.ulps = ulps;
  }

  Optional<String> first() {
    return Optional.ofNullable(first);
  }

  void compare(String where, @Nullable Object wanted, @Nullable Object actual) {
    if (first != null || Objects.deepEquals(wanted, actual) || isClose(wanted, actual)) {
      return;
    }
    if (wanted == null || actual == null || !wanted.getClass().isArray()) {
      first = where + ": Java gives " + shown(wanted) + ", Kiln " + shown(actual);
      return;
    }
    compare(where + ".length", Array.getLength(wanted), Array.getLength(actual));
    for (int i = 0; first == null && i < Array.getLength(wanted); i++) {
      compare(where + "[" + i + "]", Array.get(wanted, i), Array.get(actual, i));
    }
  }

  /** Compares two receivers, except for fields named deviceOnly*, which are unspecified. */
  void compareFields(@Nullable Object wanted, @Nullable Object actual) {
    if (wanted == null) {
      return;
    }
    for (Class<?> type = wanted.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.getName().startsWith("deviceOnly")) {
          field.setAccessible(true);
          try {
            compare(field.getName(), field.get(wanted), field.get(actual));
          } catch (IllegalAccessException e) {
            throw new LinkageError("Cannot read " + field, e);
          }
        }
      }
    }
  }

  private boolean isClose(@Nullable Object wanted, @Nullable Object actual) {
    if (ulps > 0 && wanted instanceof Float a && actual instanceof Float b) {
      return Float.isFinite(a) && Math.abs(a - b) <= ulps * Math.ulp(a);
    }
    if (ulps > 0 && wanted instanceof Double a && actual instanceof Double b) {
      return Double.isFinite(a) && Math.abs(a - b) <= ulps * Math.ulp(a);
    }
    return false;
  }

  private static String shown(@Nullable Object value) {
    return value instanceof Character c ? "(char) " + (int) c : String.valueOf(value);
  }
}
