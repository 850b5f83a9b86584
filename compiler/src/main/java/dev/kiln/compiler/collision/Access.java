package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Origin;
import org.jspecify.annotations.Nullable;

/**
 * A load, a store or an update of one element that other items can reach.
 *
 * @param elements how many a vector covers, from the index on
 * @param stored the value that it writes; null for a load
 * @param update null unless it is an update
 * @param phase how many barriers stand before it in the text
 */
record Access(
    Memory memory,
    Polynomial index,
    int elements,
    @Nullable Polynomial stored,
    @Nullable Update update,
    Guard guard,
    int phase,
    Origin origin) {

  /** Whether it stores what is the same whoever does so. */
  boolean isFlag() {
    return update == null && stored != null && stored.spread() == Symbol.Spread.FIXED;
  }

  /** Whether it is an update that changes nothing the second time. */
  boolean settles() {
    Family family = update == null ? null : update.family();
    return family != null && family.settles();
  }

  Access at(Polynomial other) {
    return new Access(memory, other, elements, stored, update, guard, phase, origin);
  }

  /** A plain store of another value. */
  Access storing(Polynomial value) {
    return new Access(memory, index, elements, value, null, guard, phase, origin);
  }

  Access with(Update other) {
    return new Access(memory, index, elements, stored, other, guard, phase, origin);
  }
}
