package dev.kiln.runtime.check;

import dev.kiln.compiler.diagnostic.Position;
import java.util.List;

/**
 * A place where a kernel touches memory.
 *
 * @param number its position in {@link Code#accesses}
 * @param memory a position in {@link Code#memories}
 * @param trail its place, and the calls that lead there; empty if the compiler made it up
 */
record MemoryAccess(int number, Kind kind, int memory, List<Position> trail) {
  enum Kind {
    READ,
    /** The first half of an atomic update, which is no read that could race. */
    PEEK,
    UPDATE,
    WRITE
  }

  boolean writes() {
    return kind == Kind.UPDATE || kind == Kind.WRITE;
  }
}
