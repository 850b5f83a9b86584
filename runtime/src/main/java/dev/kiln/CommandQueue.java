package dev.kiln;

import dev.kiln.runtime.image.ImageHandle;
import dev.kiln.runtime.program.Loan;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A line of work on a device. It runs in order, and can overlap the work of other queues.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface CommandQueue extends AutoCloseable {
  /** What a new queue can do. */
  enum Option {
    /** Its events know their {@linkplain Event#deviceTime device time}. Launches cost more. */
    PROFILING
  }

  /** The device that runs its work. */
  Device device();

  /**
   * Starts a copy from a direct buffer, best a {@linkplain Device#allocatePinned pinned} one, to
   * all of a one-dimensional array of numbers. The bytes start at the buffer's position, which does
   * not move, and are in native order. Leave them alone until the event is done.
   */
  Event uploadAsync(ByteBuffer source, DeviceArray<?> target, Event... after);

  /** Starts the copy opposite to {@link #uploadAsync}. Await the event before using the bytes. */
  Event downloadAsync(DeviceArray<?> source, ByteBuffer target, Event... after);

  /**
   * Starts a copy to an array of the same shape on this queue's device. The two must not overlap. A
   * source on another device goes through the host, and then this call waits for the source, and
   * throws a fault that spoilt it.
   */
  <A> Event copyAsync(DeviceArray<A> source, DeviceArray<A> target, Event... after);

  /** Starts to {@linkplain DeviceArray#fill fill} an array. */
  @SuppressWarnings("exports") // Users need not have JSpecify.
  Event fillAsync(DeviceArray<?> target, @Nullable Object value, Event... after);

  /**
   * Starts a copy of all of an array to an image. The array is of the {@linkplain
   * Image2D.Format#arrayType format's type}.
   */
  default Event copyAsync(DeviceArray<?> source, Image2D target, Event... after) {
    return ImageHandle.copy(this, target, source, true, after);
  }

  /** Starts a copy of all of an image to an array of its format's type. */
  default Event copyAsync(Image2D source, DeviceArray<?> target, Event... after) {
    return ImageHandle.copy(this, source, target, false, after);
  }

  /**
   * Lends this queue, and memory of its device, to code that calls OpenCL itself.
   *
   * @throws KilnException on JTP
   */
  default NativeScope openNative() {
    return new Loan(this);
  }

  /** Waits for all the work started so far, and throws a fault of it that nobody has seen. */
  void finish();

  /** Finishes the queue and frees it. The device's own queue is only finished. */
  @Override
  void close();
}
