package dev.kiln.runtime.memory;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Kept;
import dev.kiln.Mapping;
import dev.kiln.Region;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.ScheduledQueue;
import dev.kiln.runtime.order.Use;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link DeviceArray}. */
public final class ArrayHandle<A> implements DeviceArray<A> {
  private final DeviceMemory memory;
  private final View view;

  private final MemoryOwner ownership;

  private final boolean shared;

  private ArrayHandle(DeviceMemory memory, View view, boolean shared, MemoryOwner ownership) {
    this.shared = shared;
    this.memory = memory;
    this.view = view;

    this.ownership = ownership;
  }

  /** Copies a Java array to new memory, on its way to a target if there is one. */
  public static <A> DeviceArray<A> copyOf(DeviceMemory memory, A array, @Nullable View target) {
    HostArray host = HostArray.of(Objects.requireNonNull(array, "array is null"), "array");
    HostCopies.beforeUpload(array, target);
    return copyOf(memory, host);
  }

  static <A> DeviceArray<A> copyOf(DeviceMemory memory, HostArray host) {
    var packing = new Packing();
    packing.add(host.leaves());
    int[] lengths = packing.leaves().stream().mapToInt(Array::getLength).toArray();
    Allocation allocation = memory.allocate(ElementType.of(host.shape().type()), lengths);
    return owning(memory, new View(memory.filled(allocation, packing), packing.place(host)), false);
  }

  /** Allocates a rectangular array, and starts to clear it on a queue. */
  public static <A> DeviceArray<A> blank(
      DeviceMemory memory, ScheduledQueue queue, Class<A> type, int[] lengths) {
    Shape shape = Shape.of(type, lengths);
    int[] leafLengths = new int[shape.leafCount()];
    int[] positions = new int[shape.leafCount()];
    for (int i = 0; i < positions.length; i++) {
      leafLengths[i] = shape.leafLength(i);
      positions[i] = i * shape.leafLength(i);
    }
    Allocation allocation = memory.allocate(ElementType.of(type), leafLengths);
    return cleared(memory, queue, new View(allocation, new Placement(shape, positions)), false);
  }

  /** Does as {@link #blank} does, in shared virtual memory. */
  public static <A> DeviceArray<A> shared(
      DeviceMemory memory, ScheduledQueue queue, Class<A> type, int length) {
    Shape shape = Shape.of(type, length);
    MappedScope.checkMappable(shape);
    Allocation allocation = memory.allocateShared(ElementType.of(type), length);
    return cleared(memory, queue, new View(allocation, new Placement(shape, 0)), true);
  }

  private static <A> DeviceArray<A> cleared(
      DeviceMemory memory, ScheduledQueue queue, View view, boolean shared) {
    ArrayHandle<A> array = owning(memory, view, shared);
    array.ownership.clear(queue, view, after -> queue.backend().clear(view.storage()));
    return array;
  }

  /** A handle on memory that a scope owns. */
  static <A> DeviceArray<A> borrowing(
      DeviceMemory memory, View view, AtomicBoolean closed, Supplier<Kept> keeper) {
    return new ArrayHandle<>(
        memory, view, false, new MemoryOwner(memory, view.allocation(), closed, keeper));
  }

  /** The memory of a user's array, which the caller must release. Errors call it by the name. */
  public static View acquire(DeviceMemory memory, @Nullable Object array, String name) {
    if (array == null) {
      throw new NullPointerException(name + " is null");
    }
    if (!(array instanceof ArrayHandle<?> handle)) {
      throw new IllegalArgumentException(name + " is not a device array of Kiln's");
    }
    // An empty row can stay behind, kept by another scope.
    if (handle.view.allocation().isRetired() && handle.view.bytes() > 0) {
      throw new IllegalStateException(name + " is closed");
    }
    handle.ownership.retain(memory, name);
    return handle.view;
  }

  private static <A> ArrayHandle<A> owning(DeviceMemory memory, View view, boolean shared) {
    return new ArrayHandle<>(memory, view, shared, new MemoryOwner(memory, view.allocation()));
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
  public Set<Flag> flags() {
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    for (Flag flag : Flag.values()) {
      boolean set =
          switch (flag) {
            case SHARED -> shared;
            case VIEW -> ownership.isBorrowed();
            case MAPPED -> memory.scheduler().isLent(view.use(Use.Mode.READ));
            case CLOSED -> ownership.isClosed();
          };
      if (set) {
        flags.add(flag);
      }
    }
    return flags;
  }

  @Override
  public int length() {
    return shape().length();
  }

  @Override
  public DeviceArray<A> slice(int offset, int length) {
    Objects.checkFromIndexSize(offset, length, length());
    return new ArrayHandle<>(memory, view.slice(offset, length), shared, ownership.borrow());
  }

  @Override
  public <B> DeviceArray<B> as(Class<B> type) {
    if (ownership.isKept()) {
      throw new IllegalArgumentException(
          "A kept array cannot be viewed as another type. Upload it to a device array.");
    }
    return new ArrayHandle<>(
        memory, view.as(Objects.requireNonNull(type, "type is null")), shared, ownership.borrow());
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
          Fill fill = Fill.of(memory.backend().copyQueue(), view, value);
          memory.copyNow(
              fill.name(), fill.bytes(), fill.uses(), backendQueue -> fill.start(List.of()));
        });
  }

  @Override
  public void upload(A source) {
    List<Run.Piece> pieces = view.pieces(source, "source");
    HostCopies.beforeUpload(source, view);
    whileHeld(allocation -> memory.upload(allocation, pieces, Use.Mode.OVERWRITE));
  }

  @Override
  public void upload(A source, Region from, Region to) {
    whileHeld(allocation -> new Regions(memory, from, to).upload(source, view));
  }

  @Override
  public void upload(java.nio.Buffer source) {
    whileHeld(allocation -> new Streams(memory, view).upload(source));
  }

  @Override
  public void upload(FileChannel source, long position, ByteOrder order) throws IOException {
    whileHeld(allocation -> new Streams(memory, view).upload(source, position, order));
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
    copyTo(array);
    return (A) array;
  }

  @Override
  public void download(A target) {
    HostCopies.download(target, view, () -> copyTo(target));
  }

  private void copyTo(Object target) {
    List<Run.Piece> pieces = view.pieces(target, "target");
    whileHeld(allocation -> memory.download(allocation, pieces));
  }

  @Override
  public void download(Region from, A target, Region to) {
    whileHeld(allocation -> new Regions(memory, from, to).download(view, target));
  }

  @Override
  public void download(java.nio.Buffer target) {
    whileHeld(allocation -> new Streams(memory, view).download(target));
  }

  @Override
  public void download(FileChannel target, long position, ByteOrder order) throws IOException {
    whileHeld(allocation -> new Streams(memory, view).download(target, position, order));
  }

  @Override
  public Mapping map(Mapping.Access access) {
    Allocation allocation = acquire(memory, this, "The device array").allocation();
    try {
      return MappedScope.open(memory, view, shared, access, ownership.keeper);
    } finally {
      allocation.release();
    }
  }

  @Override
  public void close() {
    ownership.close();
  }

  @Override
  public String toString() {
    return shape() + " on " + device().name();
  }

  public Shape shape() {
    return view.placement().shape();
  }

  private interface Action<E extends Exception> {
    void accept(Allocation allocation) throws E;
  }

  private <E extends Exception> void whileHeld(Action<E> action) throws E {
    Allocation allocation = acquire(memory, this, "The device array").allocation();
    try {
      action.accept(allocation);
    } finally {
      allocation.release();
    }
  }
}
