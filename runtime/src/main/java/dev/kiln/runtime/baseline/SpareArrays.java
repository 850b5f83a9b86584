package dev.kiln.runtime.baseline;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/**
 * The last few arrays of primitives that baselines gave up. They are still in the cache. To touch
 * new memory takes as long as to copy it to the device.
 */
final class SpareArrays {
  private static final int MOST = 4;

  private final Deque<Object> spare = new ArrayDeque<>(MOST + 1);

  /** An array of primitives has any contents. */
  synchronized Object take(Class<?> element, int length) {
    for (Iterator<Object> newest = spare.iterator(); newest.hasNext(); ) {
      Object array = newest.next();
      if (array.getClass().componentType() == element && Array.getLength(array) == length) {
        newest.remove();
        return array;
      }
    }
    return Array.newInstance(element, length);
  }

  synchronized void giveBack(Object array) {
    if (!(array instanceof Object[]) && Array.getLength(array) <= Baselines.MOST_HEAP_BYTES) {
      spare.addFirst(array);
      if (spare.size() > MOST) {
        spare.removeLast();
      }
    }
  }
}
