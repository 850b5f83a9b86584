package dev.kiln.tests.differential;

import dev.kiln.Reduce;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel's annotations say, which reflection cannot see.
 *
 * @param owner the binary name of its class
 * @param launcher the binary name of that class's launcher
 * @param name the name of its launch method
 * @param subgroup the declared width, or 0
 */
record Signature(
    String owner,
    String launcher,
    String method,
    String name,
    int subgroup,
    List<Slot> slots,
    @Nullable Reduction reduction) {
  /** Where a parameter's value comes from. */
  enum Kind {
    INDEX,
    WORK_ITEM,
    FIXED_LOCAL,
    SIZED_LOCAL,
    ARGUMENT
  }

  /** A parameter, with its erased type and, for fixed local memory, its lengths. */
  record Slot(Kind kind, String name, String type, List<Integer> lengths) {
    boolean isPassed() {
      return kind == Kind.ARGUMENT || kind == Kind.SIZED_LOCAL;
    }
  }

  record Reduction(Reduce.Op operation, String combine, String identity) {}

  int count(Kind kind) {
    return (int) slots.stream().filter(slot -> slot.kind() == kind).count();
  }
}
