package dev.kiln.runtime.check;

import dev.kiln.compiler.diagnostic.Position;
import java.util.List;
import java.util.function.Consumer;

/**
 * A place where the items of a group wait for each other.
 *
 * @param resume the step with which they go on
 * @param exchange what they have met for, given the slots of each item of one subgroup
 */
record Meeting(int resume, Orders orders, List<Position> trail, Consumer<List<long[]>> exchange) {
  /** Whose accesses of memory it puts in order. */
  enum Orders {
    NONE,
    SUBGROUP,
    GROUP
  }
}
