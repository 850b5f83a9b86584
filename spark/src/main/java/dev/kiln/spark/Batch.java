package dev.kiln.spark;

import dev.kiln.Device;
import dev.kiln.Range;
import java.util.List;
import java.util.function.Function;

/** Consecutive rows of one partition. There is at least one. */
public sealed class Batch<T> permits Columns {
  private final List<T> rows;

  Batch(List<T> rows) {
    this.rows = rows;
  }

  /** The task's device, as {@link KilnSpark#device} gives it. */
  public Device device() {
    return KilnSpark.device();
  }

  /** The number of rows. */
  public int size() {
    return rows.size();
  }

  /** One work-item for each row. */
  public Range range() {
    return Range.of(size());
  }

  /** The rows, which cannot be changed. */
  public List<T> rows() {
    return rows;
  }

  /**
   * Packs a value of each row into a new array: {@code get(float[].class, Point::x)}.
   *
   * @param arrayType a one-dimensional array of primitives
   * @param value gives that primitive, or else arrays or lists of it that are all as long, which
   *     are laid end to end
   * @throws IllegalArgumentException if a value is null or of another type or length
   */
  public <A> A get(Class<A> arrayType, Function<? super T, ?> value) {
    return Packing.pack("The value", arrayType, rows, value);
  }
}
