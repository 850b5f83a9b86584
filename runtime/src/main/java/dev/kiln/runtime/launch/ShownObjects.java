package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.memory.Residency;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks through the host's objects in a message for what could be out of date. It runs only when
 * the message is made, so a guard that holds pays nothing.
 */
final class ShownObjects {
  /** The fields that the code of messages reads, each as its class, a dot and its name. */
  private final Set<String> fields = new HashSet<>();

  private final Deque<Object> waiting = new ArrayDeque<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean changeable;

  @Nullable Object add(@Nullable Object object, List<String> read) {
    fields.addAll(read);
    follow(object);
    return object;
  }

  /** Puts a copy with the device's values in the place of the latest object. */
  Object replaceLatest(Object copy) {
    waiting.pollLast();
    follow(copy);
    return copy;
  }

  /** Whether the host could have changed anything that was checked. */
  boolean areChangeable() {
    return changeable;
  }

  /** Throws if what was added leads to an array whose current elements are on a device. */
  void check() throws IllegalAccessException {
    while (!waiting.isEmpty()) {
      Object object = waiting.remove();
      if (!(object instanceof String) && seen.add(object)) {
        visit(object);
      }
    }
  }

  private void visit(Object object) throws IllegalAccessException {
    Class<?> type = object.getClass();
    if (object instanceof Object[] elements) {
      changeable = true;
      Arrays.stream(elements).forEach(this::follow);
    } else if (type.isArray()) {
      changeable = true;
      if (Residency.isNewerOnDevice(object)) {
        // The failure of an unused note is dropped, and the next message must look again.
        seen.clear();
        waiting.clear();
        throw new KilnException(
            "Kiln cannot show an object that holds a kept %s, whose newer elements are on the device. Give the message the elements themselves, or pull the array first"
                .formatted(type.getTypeName()));
      }
    } else if (type.getClassLoader() != null) {
      visitFields(object);
    } else {
      changeable |= !(object instanceof Enum || object instanceof Class);
      if (object instanceof Collection<?> elements) {
        elements.forEach(this::follow);
      } else if (object instanceof Map<?, ?> map) {
        map.values().forEach(this::follow);
      }
    }
  }

  private void visitFields(Object object) throws IllegalAccessException {
    for (Class<?> owner = object.getClass(); owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (fields.contains(owner.getName() + "." + field.getName())) {
          changeable |= !Modifier.isFinal(field.getModifiers());
          if (!field.getType().isPrimitive() && PrivateAccess.open(field)) {
            follow(field.get(object));
          }
        }
      }
    }
  }

  private void follow(@Nullable Object object) {
    if (object != null) {
      waiting.add(object);
    }
  }
}
