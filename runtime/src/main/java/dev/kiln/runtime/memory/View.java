package dev.kiln.runtime.memory;

import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Use;

/** An array in an allocation. It does not hold the allocation. */
public record View(Allocation allocation, Placement placement) implements Job.Operand {
  @Override
  public Storage storage() {
    return allocation.storage();
  }

  /** A use of all of it. */
  public Use use(Use.Mode mode) {
    // The interval of a scattered array includes elements that are not its own.
    boolean partial = mode == Use.Mode.OVERWRITE && !placement.isDense();
    return new Use(allocation, placement.from(), placement.to(), partial ? Use.Mode.UPDATE : mode);
  }

  public long bytes() {
    return (long) placement.count() * storage().type().size();
  }

  public boolean overlaps(View other) {
    return allocation.equals(other.allocation) && placement.overlaps(other.placement);
  }

  public View slice(int offset, int length) {
    return new View(allocation, placement.slice(offset, length));
  }
}
