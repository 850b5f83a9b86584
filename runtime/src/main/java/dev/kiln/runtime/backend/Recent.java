package dev.kiln.runtime.backend;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Keeps the values that were used last, up to a number of them. Any thread may use it. */
public final class Recent<K, V> {
  private final int most;
  private final Map<K, V> values = new LinkedHashMap<>(4, 0.75f, true);

  public Recent(int most) {
    this.most = most;
  }

  /** Other threads wait while a missing value is made. */
  public synchronized V get(K key, Supplier<V> maker) {
    V value = values.get(key);
    if (value == null) {
      value = maker.get();
      values.put(key, value);
      if (values.size() > most) {
        values.remove(values.keySet().iterator().next());
      }
    }
    return value;
  }
}
