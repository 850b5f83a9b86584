package dev.kiln.runtime.memory;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Line;
import dev.kiln.runtime.order.Use;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link DeviceArray}. */
public final class ArrayHandle<A> implements DeviceArray<A> {
  private final Memory memory;
  private final View view;

  /** Shared with its slices. While any of them is reachable, the cleaner spares the memory. */
  private final AtomicBoolean closed;

  /** Null unless this handle owns the memory. */
  private final Cleaner.@Nullable Cleanable ownership;

  private ArrayHandle(
      Memory memory, View view, AtomicBoolean closed, Cleaner.@Nullable Cleanable ownership) {
    this.memory = memory;
    this.view = view;
    this.closed = closed;
    this.ownership = ownership;
  }

  /** Copies a Java array to new memory. */
  public static <A> DeviceArray<A> copyOf(Memory memory, A array) {
    HostArray host = HostArray.of(Objects.requireNonNull(array, "array is null"), "array");
    var packing = new Packing();
    packing.add(host.leaves());
    int[] lengths = packing.leaves().stream().mapToInt(Array::getLength).toArray();
    Allocation allocation = memory.allocate(ElementType.of(array.getClass()), lengths);
    return owning(memory, new View(memory.filled(allocation, packing), packing.place(host)));
  }

  /** Allocates a rectangular array, and starts to clear it on a line. */
  public static <A> DeviceArray<A> blank(Memory memory, Line line, Class<A> type, int[] lengths) {
    Shape shape = Shape.of(type, lengths);
    int[] leafLengths = new int[shape.leafCount()];
    int[] positions = new int[shape.leafCount()];
    for (int i = 0; i < positions.length; i++) {
      leafLengths[i] = shape.leafLength(i);
      positions[i] = i * shape.leafLength(i);
    }
    Allocation allocation = memory.allocate(ElementType.of(type), leafLengths);
    var view = new View(allocation, new Placement(shape, positions));
    DeviceArray<A> array = owning(memory, view);
    memory
        .scheduler()
        .start(
            line,
            List.of(view.use(Use.Mode.OVERWRITE)),
            after -> line.lane().clear(allocation.storage()));
    return array;
  }

  /** A handle on memory that a scope owns. */
  static <A> DeviceArray<A> borrowing(Memory memory, View view, AtomicBoolean closed) {
    return new ArrayHandle<>(memory, view, closed, null);
  }

  /** The memory of a user's array, which the caller must release. Errors call it by the name. */
  public static View acquire(Memory memory, @Nullable Object array, String name) {
    if (array == null) {
      throw new NullPointerException(name + " is null");
    }
    if (!(array instanceof ArrayHandle<?> handle)) {
      throw new IllegalArgumentException(name + " is not a device array of Kiln's");
    }
    if (handle.memory != memory) {
      throw new IllegalArgumentException(
          name + " is on " + handle.device().name() + ", not on " + memory.device().name());
    }
    if (handle.closed.get()) {
      throw new IllegalStateException(name + " is closed");
    }
    try {
      handle.view.allocation().retain();
      return handle.view;
    } finally {
      Reference.reachabilityFence(handle);
    }
  }

  private static <A> DeviceArray<A> owning(Memory memory, View view) {
    var closed = new AtomicBoolean();
    return new ArrayHandle<>(
        memory, view, closed, Settings.CLEANER.register(closed, view.allocation()::release));
  }

  @Override
  public Device device() {
    return memory.device();
  }

  @Override
  @SuppressWarnings("unchecked") // The shape has the class of the array that made the handle.
  public Class<A> type() {
    return (Class<A>) shape().type();
  }

  @Override
  public long bytes() {
    return view.bytes();
  }

  @Override
  public int length() {
    return shape().length();
  }

  @Override
  public DeviceArray<A> slice(int offset, int length) {
    Objects.checkFromIndexSize(offset, length, length());
    return borrowing(memory, view.slice(offset, length), closed);
  }

  @Override
  public boolean overlaps(DeviceArray<?> other) {
    return Objects.requireNonNull(other, "other is null") instanceof ArrayHandle<?> handle
        && view.overlaps(handle.view);
  }

  @Override
  public void discard() {
    whileHeld(allocation -> memory.scheduler().discard(allocation, view.placement().stretches()));
  }

  @Override
  public void fill(@Nullable Object value) {
    whileHeld(
        allocation -> {
          Fill fill = Fill.of(memory.backend().copyLane(), view, value);
          memory.scheduler().runHere(fill.uses(), () -> fill.start(List.of()).await());
        });
  }

  @Override
  public void upload(A source) {
    List<Run.Piece> pieces = pieces(source, "source");
    whileHeld(allocation -> memory.upload(allocation, pieces, Use.Mode.OVERWRITE));
  }

  @Override
  @SuppressWarnings("unchecked") // The shape has the class of the array that made the handle.
  public A download() {
    Class<?> element = view.storage().type().javaType();
    Placement placement = view.placement();
    // Leaves that are one on the device are one here too.
    Map<Integer, Object> byPosition = new HashMap<>();
    Object array =
        shape()
            .assemble(
                leaf -> {
                  int length = shape().leafLength(leaf);
                  return byPosition.computeIfAbsent(
                      length == 0 ? -1 : placement.position(leaf),
                      unused -> Array.newInstance(element, length));
                });
    download((A) array);
    return (A) array;
  }

  @Override
  public void download(A target) {
    List<Run.Piece> pieces = pieces(target, "target");
    whileHeld(allocation -> memory.download(allocation, pieces));
  }

  @Override
  public void close() {
    if (ownership != null && !closed.getAndSet(true)) {
      try {
        memory.scheduler().raiseUnseen(view.allocation());
      } finally {
        ownership.clean();
      }
    }
  }

  @Override
  public String toString() {
    return shape() + " on " + device().name();
  }

  private Shape shape() {
    return view.placement().shape();
  }

  private List<Run.Piece> pieces(Object array, String name) {
    HostArray host = HostArray.of(Objects.requireNonNull(array, name + " is null"), name);
    if (!host.shape().matches(shape())) {
      throw new IllegalArgumentException(
          "The shapes differ: the %s is a %s, and the device array a %s"
              .formatted(name, host.shape(), shape()));
    }
    return Run.pieces(host, view.placement());
  }

  private void whileHeld(Consumer<Allocation> action) {
    Allocation allocation = acquire(memory, this, "The device array").allocation();
    try {
      action.accept(allocation);
    } finally {
      allocation.release();
    }
  }
}
