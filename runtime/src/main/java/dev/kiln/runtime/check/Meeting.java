package dev.kiln.runtime.check;

import dev.kiln.compiler.diagnostic.Position;
import java.util.List;
import java.util.function.Consumer;

/**
 * A place where the items of a group or a subgroup wait for each other.
 *
 * @param resume the step with which they go on
 * @param exchange what they have met for, given the slots of each item of one subgroup
 */
record Meeting(int resume, Kind kind, List<Position> trail, Consumer<List<long[]>> exchange) {
  /** Who meets. Only the barriers put their accesses of memory in order. */
  enum Kind {
    GROUP_BARRIER,
    GROUP_SHUFFLE,
    SUBGROUP_BARRIER,
    SUBGROUP_EXCHANGE
  }

  boolean isOfSubgroup() {
    return kind == Kind.SUBGROUP_BARRIER || kind == Kind.SUBGROUP_EXCHANGE;
  }
}
