package dev.kiln.runtime.launch;

import dev.kiln.runtime.layout.PrivateAccess;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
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
  /** Null if a copy would differ. Without its objects, it leads to no others of the user's. */
  @Nullable Throwable copy(Throwable original, boolean withObjects) {
    Class<?> type = original.getClass();
    Throwable cause = original.getCause();
    try {
      if (type.getClassLoader() == null && cause == null) {
        return serialised(original); // There is no other way to the fields of the JDK's classes.
      }
      var copy =
          (Throwable) PrivateAccess.blankThrowable(type, PrivateAccess.plainMessage(original));
      for (Field field : shown.fields(type)) {
        if (withObjects || !isObject(field)) {
          field.set(copy, field.get(original));
        }
      }
      copy.setStackTrace(original.getStackTrace());
      if (cause != null && copy.getCause() == null && (withObjects || !holdsObjects(cause))) {
        copy.initCause(cause);
      }
      return Objects.equals(copy.getMessage(), original.getMessage()) ? copy : null;
    } catch (ReflectiveOperationException | IOException | RuntimeException unsuitable) {
      return null;
    }
  }

  @SuppressWarnings("BanSerializableRead") // It reads only what it has just written.
  private static Throwable serialised(Throwable original)
      throws IOException, ClassNotFoundException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(original);
    }
    return (Throwable)
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  private static boolean isObject(Field field) {
    Class<?> type = field.getType();
    return !type.isPrimitive() && !type.isEnum() && type != String.class;
  }

  /** Whether a field of an exception, or of a cause of it, may lead to other objects. */
  boolean holdsObjects(Throwable thrown) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable one = thrown; one != null && seen.add(one); one = one.getCause()) {
      if (shown.fields(one.getClass()).stream().anyMatch(ExceptionCopies::isObject)) {
        return true;
      }
    }
    return false;
  }
}
