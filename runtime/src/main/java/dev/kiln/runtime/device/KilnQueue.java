package dev.kiln.runtime.device;

import dev.kiln.CommandQueue;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.runtime.backend.Lane;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.memory.ArrayHandle;
import dev.kiln.runtime.memory.DeviceCopy;
import dev.kiln.runtime.memory.Fill;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.order.Line;
import dev.kiln.runtime.order.Use;
import dev.kiln.runtime.order.Work;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link CommandQueue}. */
public final class KilnQueue implements CommandQueue {
  private final KilnDevice device;
  private final Line line;

  /** Null for the device's own queue, which is never closed. */
  private final Cleaner.@Nullable Cleanable ownership;

  private volatile boolean closed;

  KilnQueue(KilnDevice device, boolean profiling, boolean closeable) {
    this.device = device;
    Lane lane = device.memory().backend().newLane(profiling);
    line = new Line(lane, profiling);
    ownership = closeable ? Settings.CLEANER.register(this, lane::release) : null;
  }

  /** The implementation behind a user's queue. */
  public static KilnQueue of(CommandQueue queue) {
    if (queue instanceof KilnQueue own) {
      return own;
    }
    throw new IllegalArgumentException(queue + " is not a queue of Kiln's");
  }

  /** Where new work goes. */
  public Line line() {
    if (closed) {
      throw new IllegalStateException("The queue is closed");
    }
    return line;
  }

  @Override
  public KilnDevice device() {
    return device;
  }

  @Override
  public Event uploadAsync(ByteBuffer source, DeviceArray<?> target, Event... after) {
    return copy(source, target, true, after);
  }

  @Override
  public Event downloadAsync(DeviceArray<?> source, ByteBuffer target, Event... after) {
    if (target.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    return copy(target, source, false, after);
  }

  @Override
  public <A> Event copyAsync(DeviceArray<A> source, DeviceArray<A> target, Event... after) {
    if (!source.device().equals(device)) {
      // The source's fault, if it has one, is thrown here.
      try (DeviceArray<A> local = device.upload(source.download())) {
        return copyAsync(local, target, after);
      }
    }
    View from = ArrayHandle.acquire(device.memory(), source, "The source");
    try {
      View to = ArrayHandle.acquire(device.memory(), target, "The target");
      try {
        var copy = new DeviceCopy(line().lane(), from, to);
        return device.memory().scheduler().start(line, copy.uses(), copy, after);
      } finally {
        to.allocation().release();
      }
    } finally {
      from.allocation().release();
    }
  }

  @Override
  public Event fillAsync(DeviceArray<?> target, @Nullable Object value, Event... after) {
    View view = ArrayHandle.acquire(device.memory(), target, "The target");
    try {
      Fill fill = Fill.of(line().lane(), view, value);
      return device.memory().scheduler().start(line, fill.uses(), fill, after);
    } finally {
      view.allocation().release();
    }
  }

  @Override
  public void finish() {
    if (!closed) {
      device.memory().scheduler().finish(line);
    }
  }

  @Override
  public void close() {
    try {
      finish();
    } finally {
      if (ownership != null) {
        closed = true;
        ownership.clean();
      }
    }
  }

  private Event copy(ByteBuffer buffer, DeviceArray<?> array, boolean upload, Event[] after) {
    View view = ArrayHandle.acquire(device.memory(), array, "The device array");
    try {
      ByteBuffer host = window(buffer, view);
      Lane lane = line().lane();
      int start = view.placement().start();
      Work work =
          earlier -> {
            if (host.capacity() == 0) {
              return lane.marker(earlier);
            }
            return upload
                ? lane.write(host, view.storage(), start, earlier)
                : lane.read(view.storage(), start, host, earlier);
          };
      List<Use> uses = List.of(view.use(upload ? Use.Mode.OVERWRITE : Use.Mode.READ));
      return device.memory().scheduler().start(line, uses, work, after);
    } finally {
      view.allocation().release();
    }
  }

  /** The part of a buffer that matches an array. */
  private static ByteBuffer window(ByteBuffer buffer, View view) {
    Shape shape = view.placement().shape();
    if (shape.depth() != 1 || !view.storage().type().isNumeric()) {
      throw new IllegalArgumentException(
          "Only a one-dimensional array of numbers is copied as bytes, not a " + shape);
    }
    if (!buffer.isDirect()) {
      throw new IllegalArgumentException(
          "An asynchronous copy needs a direct buffer, such as one from allocatePinned");
    }
    long bytes = (long) shape.length() * view.storage().type().size();
    if (bytes > buffer.remaining()) {
      throw new IllegalArgumentException(
          "The array has " + bytes + " bytes, but the buffer has " + buffer.remaining() + " left");
    }
    return buffer.slice(buffer.position(), (int) bytes);
  }
}
