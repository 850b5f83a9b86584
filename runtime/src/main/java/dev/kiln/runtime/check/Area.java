package dev.kiln.runtime.check;

import dev.kiln.compiler.ir.Memory;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of a kernel's memories in one launch.
 *
 * @param start the position of index 0
 * @param shadow shared by all names for one buffer; null if nothing can race here
 * @param unpushed what the host has written to a kept array and not pushed, by position
 */
record Area(
    Memory memory, Cells cells, int start, @Nullable Shadow shadow, Map<Integer, Object> unpushed) {

  /** Such as {@code grid[2][5]}. */
  String element(int position) {
    return memory.name() + cells.subscripts(position);
  }
}
