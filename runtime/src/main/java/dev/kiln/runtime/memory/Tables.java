package dev.kiln.runtime.memory;

import dev.kiln.runtime.backend.WeakIdentityMap;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.RecordMaker;
import dev.kiln.runtime.layout.Run;
import java.lang.reflect.Array;

/**
 * Device copies of small read-only arrays. Such an array is still read at each launch, but
 * comparing it with the copy that was sent costs far less than sending it again.
 */
public final class Tables {
  private static final int MOST_ELEMENTS = 1 << 20;

  private record Table(Object sent, View view) {}

  private final DeviceMemory memory;
  private final WeakIdentityMap<Table> tables = new WeakIdentityMap<>(this::drop);

  public Tables(DeviceMemory memory) {
    this.memory = memory;
  }

  /** Whether a copy of the array is worth keeping. */
  public boolean suits(Object array) {
    return !memory.backend().sharesHostMemory()
        && array.getClass().getComponentType().isPrimitive()
        && Array.getLength(array) <= MOST_ELEMENTS;
  }

  /** A view with the array's present contents, which the caller must release. Each key has one. */
  public synchronized View acquire(Object key, Object array) {
    Table table = tables.get(key);
    if (table == null || !RecordMaker.isEqual(table.sent(), array)) {
      Object copy = new Run.Piece(array, 0).copy();
      HostArray host = HostArray.of(copy, "table");
      var packing = new Packing();
      packing.add(host.leaves());
      var allocation =
          memory.filled(memory.allocateFor(ElementType.of(copy.getClass()), packing), packing);
      table = new Table(copy, new View(allocation, packing.place(host)));
      tables.put(key, table);
    }
    table.view().allocation().retain();
    return table.view();
  }

  private void drop(Table table) {
    table.view().allocation().release();
  }
}
