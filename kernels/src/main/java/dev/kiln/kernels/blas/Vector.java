package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.kernels.VectorLayout;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import java.util.Objects;

/**
 * A vector argument. Element {@code i} is at {@code first() + i * stride}.
 *
 * @param array the shortest slice that holds it, so that the runtime orders no more than it must
 */
public record Vector<A>(String name, DeviceArray<A> array, int size, int stride)
    implements Operand {
  /** Checks that an array holds a layout. */
  public static <A> Vector<A> of(
      Context context, DeviceArray<A> array, VectorLayout layout, String name) {
    Objects.requireNonNull(layout, () -> "The layout of " + name + " is null");
    Checks.on(context, array, name);
    Checks.atLeast(array, layout.extent(), name);
    int from = layout.size() == 0 ? 0 : Math.min(layout.offset(), layout.reversed().offset());
    int stride = layout.size() < 2 ? 1 : layout.stride();
    return new Vector<>(name, Operand.trim(array, from, layout.extent()), layout.size(), stride);
  }

  /** Checks that no element is repeated, as an output needs. */
  public Vector<A> written() {
    Checks.require(stride != 0, "%s is written, so its stride must not be 0", name);
    return this;
  }

  /** Checks the number of elements. */
  public Vector<A> sized(int needed, String why) {
    Checks.require(size == needed, "%s has %s elements, but %s %s", name, size, why, needed);
    return this;
  }

  /** Whether each element is the same memory as the same element of another vector. */
  public boolean coincides(Vector<A> other) {
    return size == other.size
        && stride == other.stride
        && Overlap.distance(array, other.array).orElse(1) == 0;
  }

  /** The elements from one up to another, of which there is at least one. */
  Vector<A> part(int from, int to) {
    int head = first() + from * stride;
    int tail = first() + (to - 1) * stride;
    return new Vector<>(
        name,
        Operand.trim(array, Math.min(head, tail), Math.max(head, tail) + 1),
        to - from,
        stride);
  }

  int first() {
    return stride < 0 ? array.length() - 1 : 0;
  }

  @Override
  public int width() {
    return 1;
  }

  @Override
  public int leading() {
    return Math.max(1, Math.abs(stride));
  }
}
