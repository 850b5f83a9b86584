package dev.kiln;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Set;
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
  /** What sets an array apart from a plain one that is ready for use. */
  enum Flag {
    /** It lies in {@linkplain Device#allocateShared shared virtual memory}. */
    SHARED,
    /** It is a slice, or a view of bytes or of a kept array, so it does not own its memory. */
    VIEW,
    /** An open {@link Mapping} covers some of it. */
    MAPPED,
    /** It can no longer be used. */
    CLOSED
  }

  /** The device that holds it. */
  Device device();

  /** The class of the Java array that it stands for, such as {@code float[].class}. */
  Class<A> type();

  /** The bytes that its elements take on the device. A row that it holds twice counts once. */
  long bytes();

  /** Its flags at this moment. */
  Set<Flag> flags();

  /** The length of its outermost dimension. */
  int length();

  /**
   * A view of {@code length} elements, or rows, from {@code offset} on. It shares this array's
   * memory and needs no closing.
   */
  DeviceArray<A> slice(int offset, int length);

  /**
   * A view of a {@code byte[]} as other numbers, such as {@code float[].class}, in the machine's
   * byte order. Like a slice, it shares this array's memory and needs no closing.
   *
   * @throws IllegalArgumentException unless these bytes start and end at a multiple of the new
   *     type's size, or if they are those of a kept array
   */
  <B> DeviceArray<B> as(Class<B> type);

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

  /**
   * Copies a region of a Java array to a region of the same size, and waits. Both arrays have one
   * dimension.
   */
  void upload(A source, Region from, Region to);

  /**
   * Overwrites an array of numbers, row after row, from a buffer's position on, and waits. The
   * position does not move. The buffer may be on the heap or read-only. It is of the elements'
   * type, or else a {@code ByteBuffer}, which is read in its own byte order.
   */
  void upload(java.nio.Buffer source);

  /**
   * Overwrites an array of numbers, row after row, from a file, and waits. The channel's own
   * position does not move.
   *
   * @param position where in the file the first element is, in bytes
   * @param order the byte order of the file
   * @throws java.io.EOFException if the file is too short; the array is then unchanged
   */
  void upload(FileChannel source, long position, ByteOrder order) throws IOException;

  /** Waits for the launches that write it, and copies it to a new Java array. */
  A download();

  /** Waits for the launches that write it, and copies it into an array of the same shape. */
  void download(A target);

  /** Makes the copy opposite to {@link #upload(Object, Region, Region)}. */
  void download(Region from, A target, Region to);

  /** Makes the copy opposite to {@link #upload(java.nio.Buffer)}. */
  void download(java.nio.Buffer target);

  /**
   * Makes the copy opposite to {@link #upload(FileChannel, long, ByteOrder)}. The file may grow.
   */
  void download(FileChannel target, long position, ByteOrder order) throws IOException;

  /**
   * Waits for the work that conflicts with the access, and lends the elements to the host as a
   * buffer. The array has one dimension and less than 2 GiB of numbers; map a longer one in slices.
   * Shared virtual memory is lent in place, and any other is copied.
   */
  Mapping map(Mapping.Access access);

  /**
   * Frees the memory once the work that uses it is done; its slices are then closed too. If a
   * launch that wrote it may still fault, this waits, and throws a fault that nobody has seen.
   * Closing a slice, a view or a closed array does nothing.
   */
  @Override
  void close();
}
