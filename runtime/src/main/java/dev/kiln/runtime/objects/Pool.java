package dev.kiln.runtime.objects;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The objects that one launch knows by number. Null is number 0. */
final class Pool {
  private final List<@Nullable Object> objects = new ArrayList<>(Collections.singleton(null));
  private IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();

  /** Gives an object the next number, if it has none. */
  int number(@Nullable Object object) {
    if (object == null) {
      return 0;
    }
    int next = objects.size();
    Integer known = numbers.put(object, next);
    if (known != null) {
      numbers.put(object, known);
      return known;
    }
    objects.add(object);
    return next;
  }

  /** Saves the steps by which the table would grow. */
  void expect(int more) {
    if (more > 2 * objects.size()) {
      var larger = new IdentityHashMap<Object, Integer>(objects.size() + more);
      larger.putAll(numbers);
      numbers = larger;
    }
  }

  @Nullable Object get(int number) {
    return objects.get(number);
  }

  int size() {
    return objects.size();
  }
}
