package dev.kiln.kernels;

import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.HostCall;
import java.util.List;
import java.util.Objects;

/**
 * Where the elements of a vector lie in an array: element {@code i} is at {@code offset + i *
 * stride}. So with a negative stride, the offset is the highest index. Every element must have an
 * index that an array can have.
 */
public final class VectorLayout {
  private final int size;
  private final int offset;
  private final int stride;

  private VectorLayout(int size, int offset, int stride) {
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
    this.size = size;
    this.offset = offset;
    this.stride = stride;
  }

  /** The first {@code size} elements of an array. */
  public static VectorLayout of(int size) {
    return new VectorLayout(size, 0, 1);
  }

  /** Every {@code stride}-th element from {@code offset} on. */
  public static VectorLayout of(int size, int offset, int stride) {
    return new VectorLayout(size, offset, stride);
  }

  /** The number of elements. */
  public int size() {
    return size;
  }

  /** The index of element 0. */
  public int offset() {
    return offset;
  }

  /** The distance from one element to the next; 0 repeats one element of an input. */
  public int stride() {
    return stride;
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

  /** Where its elements lie. */
  List<HostCall.Part> parts() {
    int first = size == 0 ? 0 : Math.min(offset, index(size - 1));
    return List.of(new HostCall.Part(first, 1, size, Math.abs(stride)));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof VectorLayout that
        && size == that.size
        && offset == that.offset
        && stride == that.stride;
  }

  @Override
  public int hashCode() {
    return Objects.hash(size, offset, stride);
  }

  @Override
  public String toString() {
    return "VectorLayout.of(" + size + ", " + offset + ", " + stride + ")";
  }
}
