package dev.kiln;

/**
 * An array in a device's memory. Every operation on it is ordered after earlier ones that conflict
 * with it, on any queue.
 *
 * <p>After an asynchronous launch has faulted, reading what it wrote, or what was computed from
 * that, throws the fault until the elements are overwritten.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 *
 * @param <A> the type of the Java array that it stands for, such as {@code float[]}
 */
public interface DeviceArray<A> extends AutoCloseable {
  /** The device that holds it. */
  Device device();

  /** The length of its outermost dimension. */
  int length();

  /**
   * A view of {@code length} elements, or rows, from {@code offset} on. It shares this array's
   * memory and needs no closing.
   */
  DeviceArray<A> slice(int offset, int length);

  /** Overwrites the elements with those of an array of the same shape, and waits for the copy. */
  void upload(A source);

  /** Waits for the launches that write it, and copies it to a new Java array. */
  A download();

  /** Waits for the launches that write it, and copies it into an array of the same shape. */
  void download(A target);

  /**
   * Frees the memory once the work that uses it is done; its slices are then closed too. If a
   * launch that wrote it may still fault, this waits, and throws a fault that nobody has seen.
   * Closing a slice, a view of a kept array or a closed array does nothing.
   */
  @Override
  void close();
}
