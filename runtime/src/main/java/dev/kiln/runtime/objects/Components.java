package dev.kiln.runtime.objects;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The classes of the elements of one launch's arrays, each as a bit. An array may be of a narrower
 * class than a kernel declares, and these tell a device which objects it can store there.
 */
final class Components {
  private final List<Class<?>> classes = new ArrayList<>();
  private final Map<Class<?>, Long> fitting = new HashMap<>();

  void add(Class<?> component) {
    if (classes.size() <= Long.SIZE && !classes.contains(component)) {
      classes.add(component);
    }
  }

  long bit(Class<?> component) {
    add(component);
    return 1L << classes.indexOf(component);
  }

  /** Those that a class can be assigned to. All have been added by now. */
  long fitting(Class<?> type) {
    if (classes.size() > Long.SIZE) {
      throw new IllegalArgumentException(
          "A kernel that stores objects in arrays can reach arrays of at most 64 classes");
    }
    return fitting.computeIfAbsent(
        type,
        unused ->
            classes.stream().filter(one -> one.isAssignableFrom(type)).mapToLong(this::bit).sum());
  }
}
