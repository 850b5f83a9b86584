package dev.kiln.runtime.backend;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A thread-safe map by identity, which disposes of a value once its key is unreachable. */
public final class WeakIdentityMap<V> {
  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object referent) {
      super(referent);
      hash = System.identityHashCode(referent);
    }

    @Override
    public boolean equals(Object other) {
      Object referent = get();
      return this == other
          || (other instanceof Key key && referent != null && key.refersTo(referent));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  private final Map<Key, V> map = new ConcurrentHashMap<>();
  private final Consumer<V> dispose;

  public WeakIdentityMap(Consumer<V> dispose) {
    this.dispose = dispose;
  }

  public boolean isEmpty() {
    return map.isEmpty();
  }

  public List<Object> keys() {
    return map.keySet().stream().map(Key::get).filter(Objects::nonNull).toList();
  }

  public @Nullable V get(Object key) {
    return map.isEmpty() ? null : map.get(new Key(key));
  }

  /** Stores a value, which must not refer to its key, and disposes of the one that it replaces. */
  public void put(Object key, V value) {
    var weak = new Key(key);
    V old = map.put(weak, value);
    if (old != null) {
      dispose.accept(old);
    } else {
      Settings.MEMORY_CLEANER.register(key, () -> dispose.accept(map.remove(weak)));
    }
  }
}
