package dev.kiln;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A line of work on a device. It runs in order unless it is {@link Option#OUT_OF_ORDER}, and can
 * overlap the work of other queues.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface CommandQueue extends AutoCloseable {
  /** What a new queue can do. */
  enum Option {
    /** Its events know their {@linkplain Event#deviceTime device time}. Launches cost more. */
    PROFILING,
    /** Its work waits only for its events, for work that it conflicts with, and for barriers. */
    OUT_OF_ORDER
  }

  /** The device that runs its work. */
  Device device();

  /**
   * Starts a copy from a direct buffer, best a {@linkplain Device#allocatePinned pinned} one, to
   * all of a one-dimensional array of numbers. The bytes start at the buffer's position, which does
   * not move. Its order must be the native one. Leave the bytes alone until the event is done.
   */
  Event uploadAsync(ByteBuffer source, DeviceArray<?> target, Event... after);

  /**
   * Starts a copy from a Java array of the same shape. The call reads the array, which is then free
   * to be changed or collected, and never waits for other work.
   */
  <A> Event uploadAsync(A source, DeviceArray<A> target, Event... after);

  /** Starts a copy to a Java array of the same shape. Await the event before using the array. */
  <A> Event downloadAsync(DeviceArray<A> source, A target, Event... after);

  /**
   * Starts the copy opposite to {@link #uploadAsync(ByteBuffer, DeviceArray, Event...)}. Await the
   * event before using the bytes.
   */
  Event downloadAsync(DeviceArray<?> source, ByteBuffer target, Event... after);

  /**
   * Starts a copy to an array of the same shape on this queue's device. The two must not overlap. A
   * source on another device goes through the host, and then this call waits for the source, and
   * throws a fault that spoilt it.
   */
  <A> Event copyAsync(DeviceArray<A> source, DeviceArray<A> target, Event... after);

  /**
   * Starts a copy between regions of the same size in one-dimensional arrays. They may overlap. A
   * source on another device is treated as in {@link #copyAsync(DeviceArray, DeviceArray,
   * Event...)}.
   */
  <A> Event copyAsync(
      DeviceArray<A> source, Region from, DeviceArray<A> target, Region to, Event... after);

  /** Starts to {@linkplain DeviceArray#fill fill} an array. */
  @SuppressWarnings("exports") // Users need not have JSpecify.
  Event fillAsync(DeviceArray<?> target, @Nullable Object value, Event... after);

  /**
   * Starts a copy of all of an array to an image. The array is of the {@linkplain
   * Image2D.Format#arrayType format's type}.
   */
  default Event copyAsync(DeviceArray<?> source, Image2D target, Event... after) {
    return KilnProvider.get().copy(this, target, source, true, after);
  }

  /** Starts a copy of all of an image to an array of its format's type. */
  default Event copyAsync(Image2D source, DeviceArray<?> target, Event... after) {
    return KilnProvider.get().copy(this, source, target, false, after);
  }

  /**
   * Lends this queue, and memory of its device, to code that calls OpenCL itself.
   *
   * @throws KilnException on JTP
   */
  default NativeScope openNative() {
    return KilnProvider.get().openNative(this);
  }

  /**
   * An event that is done when this queue's earlier work and the given events are, and that its
   * later work follows. It fails only if a given event does.
   */
  Event barrier(Event... after);

  /**
   * Calls some code once, and records the asynchronous launches and copies that it gives this queue
   * from the calling thread. None of them runs until the recording does, so their events serve only
   * in the wait lists of later ones.
   *
   * @throws IllegalStateException if the code waits for work, or gives some to another queue
   */
  Recording record(Runnable work);

  /** Waits for all the work started so far, and throws a fault of it that nobody has seen. */
  void finish();

  /** Finishes the queue and frees it. The device's own queue is only finished. */
  @Override
  void close();
}
