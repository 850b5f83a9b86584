package dev.kiln.runtime.backend;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A reference to an object of an application's that does not keep the application loaded. One of
 * its classes holds the object, for as long as this is reachable.
 */
public final class Unloadable<T> {
  private static final ClassValue<Map<Object, Object>> HELD =
      new ClassValue<>() {
        @Override
        protected Map<Object, Object> computeValue(Class<?> owner) {
          return Collections.synchronizedMap(new WeakHashMap<>());
        }
      };

  private final Reference<Map<Object, Object>> held;

  public Unloadable(T value, Class<?> owner) {
    HELD.get(owner).put(this, value);
    held = new WeakReference<>(HELD.get(owner));
  }

  /** Null once the class is unloaded, or after {@link #clear}. */
  @SuppressWarnings("unchecked") // The constructor stored it under this key.
  public @Nullable T get() {
    Map<Object, Object> values = held.get();
    return values == null ? null : (T) values.get(this);
  }

  /** Lets the object go at once. */
  public void clear() {
    Map<Object, Object> values = held.get();
    if (values != null) {
      values.remove(this);
    }
  }
}
