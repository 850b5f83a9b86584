package dev.kiln.runtime.memory;

import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.baseline.Changes;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Use;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** An array in an allocation. It does not hold the allocation. */
public record View(Allocation allocation, Placement placement) implements Launch.Operand {
  @Override
  public Storage storage() {
    return allocation.storage();
  }

  @Override
  public Map<Integer, Object> unpushed() {
    Changes changes = allocation.changes();
    return changes == null ? Map.of() : changes.hostWrites(placement.from(), placement.to());
  }

  /** A use of all of it. */
  public Use use(Use.Mode mode) {
    // The interval of a scattered array includes elements that are not its own.
    boolean partial =
        (mode == Use.Mode.OVERWRITE || mode == Use.Mode.REWRITE) && !placement.isDense();
    return new Use(allocation, placement.from(), placement.to(), partial ? Use.Mode.UPDATE : mode);
  }

  public long bytes() {
    return (long) placement.count() * storage().type().size();
  }

  /** The leaf that it stands for, in its place. */
  Run.Piece piece(Object leaf) {
    return new Run.Piece(leaf, placement.start());
  }

  /** The pieces of a Java array of the same shape. Errors call it by the name. */
  public List<Run.Piece> pieces(Object array, String name) {
    HostArray host = HostArray.of(Objects.requireNonNull(array, name + " is null"), name);
    if (!host.shape().matches(placement.shape())) {
      throw new IllegalArgumentException(
          "The shapes differ: the %s is %s, and the device array is %s"
              .formatted(name, host.shape(), placement.shape()));
    }
    return Run.pieces(host, placement);
  }

  /** Whether each element is the same memory as the same element of another. */
  public boolean coincides(View other) {
    return allocation.equals(other.allocation) && placement.matches(other.placement);
  }

  /** Whether its leaf of that number starts where another view does. */
  boolean hasLeaf(int number, View leaf) {
    return allocation.equals(leaf.allocation)
        && placement.position(number) == leaf.placement.start();
  }

  public boolean overlaps(View other) {
    if (allocation.equals(other.allocation)) {
      return placement.overlaps(other.placement);
    }
    return allocation.owner().equals(other.allocation.owner())
        && Math.max(
                allocation.inOwner(placement.from()),
                other.allocation.inOwner(other.placement.from()))
            < Math.min(
                allocation.inOwner(placement.to()), other.allocation.inOwner(other.placement.to()));
  }

  /** These bytes as an array of other numbers. */
  View as(Class<?> type) {
    Class<?> element = type.componentType();
    if (placement.shape().type() != byte[].class
        || element == null
        || !element.isPrimitive()
        || element == boolean.class) {
      throw new IllegalArgumentException(
          "Only a byte[] can be viewed as another type, and only as numbers in one dimension, not %s as %s"
              .formatted(placement.shape(), type.getTypeName()));
    }
    ElementType numbers = ElementType.of(type);
    int size = numbers.size();
    int start = placement.start();
    int length = placement.shape().length();
    if (start % size != 0 || length % size != 0) {
      throw new IllegalArgumentException(
          "To be viewed as %s, bytes must start and end at a multiple of %s, but these go from %s to %s"
              .formatted(type.getTypeName(), size, start, start + length));
    }
    return size == 1
        ? this
        : new View(
            allocation.as(numbers), new Placement(Shape.of(type, length / size), start / size));
  }

  public View slice(int offset, int length) {
    return new View(allocation, placement.slice(offset, length));
  }
}
