package dev.kiln.kernels.fft;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Keeps the results of a search for the keys that were used last. It is not thread-safe. */
final class Recent<K, V> {
  private static final int MOST = 256;

  private final Map<K, V> results = new LinkedHashMap<>(16, 0.75f, true);

  V get(K key, Supplier<V> search) {
    V result = results.computeIfAbsent(key, unused -> search.get());
    if (results.size() > MOST) {
      results.remove(results.keySet().iterator().next());
    }
    return result;
  }
}
