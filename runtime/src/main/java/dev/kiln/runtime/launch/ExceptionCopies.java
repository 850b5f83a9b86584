package dev.kiln.runtime.launch;

import dev.kiln.runtime.layout.PrivateAccess;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies a user's exception, for a fault that is thrown again. The same instance will not do, since
 * a {@code close} that throws it after the body of its {@code try} would suppress it in itself.
 */
record ExceptionCopies(ShownFields shown) {
  /** Null if a copy would differ. */
  @Nullable Throwable copy(Throwable original) {
    Class<?> type = original.getClass();
    try {
      var copy = (Throwable) PrivateAccess.blankThrowable(type, original.getMessage());
      for (Field field : shown.fields(type)) {
        field.set(copy, field.get(original));
      }
      copy.setStackTrace(original.getStackTrace());
      if (original.getCause() != null && copy.getCause() == null) {
        copy.initCause(original.getCause());
      }
      return Objects.equals(copy.getMessage(), original.getMessage()) ? copy : null;
    } catch (ReflectiveOperationException | RuntimeException unsuitable) {
      return null;
    }
  }

  /** Whether a field of an exception, or of a cause of it, may lead to other objects. */
  boolean holdsObjects(Throwable thrown) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable one = thrown; one != null && seen.add(one); one = one.getCause()) {
      if (shown.fields(one.getClass()).stream()
          .map(Field::getType)
          .anyMatch(type -> !type.isPrimitive() && !type.isEnum() && type != String.class)) {
        return true;
      }
    }
    return false;
  }
}
