package dev.kiln.runtime.opencl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jocl.cl_context;

/**
 * The row tables and packed arguments of recent launches, on the device. The context's lock guards
 * it.
 */
final class RowTables {
  private static final int MOST_TABLES = 32;
  private static final long MOST_BYTES = 64 << 20;

  private static final class Table {
    final ClBuffer buffer;
    int[] rows;

    Table(int[] rows, ClBuffer buffer) {
      this.rows = rows;
      this.buffer = buffer;
    }
  }

  private final cl_context context;

  /** The least recently used comes first. */
  private final List<Table> tables = new ArrayList<>();

  private long bytes;

  RowTables(cl_context context) {
    this.context = context;
  }

  /** A buffer with these contents. It is valid until {@link #trim}. */
  ClBuffer get(int[] rows) {
    for (int i = tables.size() - 1; i >= 0; i--) {
      if (Arrays.equals(tables.get(i).rows, rows)) {
        Table table = tables.remove(i);
        table.rows = rows; // The next comparison is then by identity.
        tables.add(table);
        return table.buffer;
      }
    }
    var table = new Table(rows, ClBuffer.holding(context, rows));
    tables.add(table);
    bytes += table.buffer.bytes;
    return table.buffer;
  }

  /** Frees old tables. Call it once the launch that asked for tables is enqueued. */
  void trim() {
    while (tables.size() > MOST_TABLES || bytes > MOST_BYTES) {
      ClBuffer oldest = tables.remove(0).buffer;
      bytes -= oldest.bytes;
      oldest.release();
    }
  }
}
