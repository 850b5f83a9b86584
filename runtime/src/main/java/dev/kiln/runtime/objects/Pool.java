package dev.kiln.runtime.objects;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The objects that one launch knows by number. Null is number 0. */
final class Pool {
  static final int MOST = 1 << 29;

  private @Nullable Object[] objects = new Object[2];
  private int size = 1;

  /**
   * A hash table of each object's identity hash and number, at most half full. An IdentityHashMap
   * is many times slower, since the collector must follow its scattered references.
   */
  private long[] table = new long[4];

  /** Gives an object the next number, if it has none. */
  @SuppressWarnings("ReferenceEquality") // Equal objects are still two.
  int number(@Nullable Object object) {
    if (object == null) {
      return 0;
    }
    expect(1);
    int hash = System.identityHashCode(object);
    int slot = firstSlot(hash);
    for (long entry; (entry = table[slot]) != 0; slot = (slot + 1) & (table.length - 1)) {
      if (entry >> Integer.SIZE == hash && objects[(int) entry] == object) {
        return (int) entry;
      }
    }
    table[slot] = (long) hash << Integer.SIZE | size;
    objects[size] = object;
    return size++;
  }

  /** Makes room for more objects. */
  void expect(int more) {
    long needed = (long) size + more;
    if (needed <= objects.length) {
      return;
    } else if (needed > MOST) {
      throw new IllegalArgumentException("A launch can reach at most " + MOST + " objects");
    }
    objects = Arrays.copyOf(objects, 2 * Integer.highestOneBit((int) needed - 1));
    long[] old = table;
    table = new long[2 * objects.length];
    for (long entry : old) {
      if (entry != 0) {
        int slot = firstSlot((int) (entry >> Integer.SIZE));
        while (table[slot] != 0) {
          slot = (slot + 1) & (table.length - 1);
        }
        table[slot] = entry;
      }
    }
  }

  private int firstSlot(int hash) {
    return (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(table.length - 1);
  }

  @Nullable Object get(int number) {
    return objects[number];
  }

  int size() {
    return size;
  }
}
