package dev.kiln;

import java.nio.ByteBuffer;

/**
 * A scope in which the host works on a device array through a buffer. Until it is closed, work that
 * conflicts with it is refused.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 *
 * @see DeviceArray#map
 */
public interface Mapping extends AutoCloseable {
  /** What the host will do with the elements. */
  enum Access {
    /** The buffer is read-only, and launches may go on reading the array. */
    READ,
    /** The same as {@link #READ_WRITE}, so the elements that are not written stay as they are. */
    WRITE,
    /** The buffer starts with the elements, and the array ends with the buffer's. */
    READ_WRITE
  }

  /**
   * The elements, in native byte order. Once the scope is closed, using the buffer is an error with
   * unspecified results, though its memory is not freed while it is reachable.
   */
  ByteBuffer bytes();

  /** Gives the elements back to the device, and waits for that. Closing twice does nothing. */
  @Override
  void close();
}
