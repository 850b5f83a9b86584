package dev.kiln;

import org.jspecify.annotations.Nullable;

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

  /** The class of the Java array that it stands for, such as {@code float[].class}. */
  Class<A> type();

  /** The bytes that its elements take on the device. A row that it holds twice counts once. */
  long bytes();

  /** The length of its outermost dimension. */
  int length();

  /**
   * A view of {@code length} elements, or rows, from {@code offset} on. It shares this array's
   * memory and needs no closing.
   */
  DeviceArray<A> slice(int offset, int length);

  /** Whether it shares an element with another array. */
  boolean overlaps(DeviceArray<?> other);

  /**
   * Says that the present elements no longer matter, so that a fault which spoilt them, or still
   * may, does not reach later work. It neither waits nor changes them. Use it to reuse scratch
   * memory. The fault is still thrown by its own event and queue.
   */
  void discard();

  /**
   * Sets every innermost element to a value, and waits. A number is converted as in an assignment
   * of a constant, so {@code fill(0)} suits any array of numbers. Enums and records may be null.
   */
  @SuppressWarnings("exports") // Users need not have JSpecify.
  void fill(@Nullable Object value);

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
