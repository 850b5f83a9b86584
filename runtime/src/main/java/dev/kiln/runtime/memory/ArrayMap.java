package dev.kiln.runtime.memory;

import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A map from arrays, by identity. Each array's class holds its entry, so an array of an
 * application's records does not keep the application loaded. It is not thread-safe.
 */
final class ArrayMap<V> {
  private final ClassValue<Map<Object, V>> maps =
      new ClassValue<>() {
        @Override
        protected Map<Object, V> computeValue(Class<?> type) {
          return new IdentityHashMap<>();
        }
      };

  @Nullable V find(Object array) {
    return of(array).get(array);
  }

  /** The part in which an array belongs. */
  Map<Object, V> of(Object array) {
    return ofType(array.getClass());
  }

  Map<Object, V> ofType(Class<?> type) {
    return maps.get(type);
  }
}
