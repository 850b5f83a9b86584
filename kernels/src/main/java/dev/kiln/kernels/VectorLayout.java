package dev.kiln.kernels;

import dev.kiln.kernels.base.Checks;
import java.util.Objects;

/**
 * Where the elements of a vector lie in an array: element {@code i} is at {@code offset + i *
 * stride}. So with a negative stride, the offset is the highest index.
 *
 * @param size the number of elements
 * @param offset the index of element 0
 * @param stride the distance from one element to the next; 0 repeats one element of an input
 */
public record VectorLayout(int size, int offset, int stride) {
  /** Checks that every element has an index that an array can have. */
  public VectorLayout {
    Checks.notNegative(size, "size");
    Checks.notNegative(offset, "offset");
    long last = offset + Math.max(size - 1L, 0) * stride;
    Checks.require(
        last >= 0 && last < Integer.MAX_VALUE,
        "The last of %s elements from offset %s with stride %s would be at index %s",
        size,
        offset,
        stride,
        last);
  }

  /** The first {@code size} elements of an array. */
  public static VectorLayout of(int size) {
    return new VectorLayout(size, 0, 1);
  }

  /** Every {@code stride}-th element from {@code offset} on. */
  public static VectorLayout of(int size, int offset, int stride) {
    return new VectorLayout(size, offset, stride);
  }

  /** The same elements, last first. */
  public VectorLayout reversed() {
    return size == 0 ? this : new VectorLayout(size, index(size - 1), -stride);
  }

  /** The index in the array of element {@code i}. */
  public int index(int i) {
    return offset + Objects.checkIndex(i, size) * stride;
  }

  /** The length of the shortest array that holds it. */
  public int extent() {
    return size == 0 ? 0 : Math.max(offset, index(size - 1)) + 1;
  }
}
