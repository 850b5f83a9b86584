package dev.kiln;

/**
 * Lends OpenCL's handles to other code, such as a native library. Work that this code puts on
 * {@link #queue()} runs after Kiln's earlier work on the memory that the scope has named, and
 * Kiln's work on that memory after {@link #close()} runs after it, on any queue.
 *
 * <p>The handles stay Kiln's, so do not release them. Those of memory and of the queue are valid
 * until the scope is closed. The {@code cl_device_id} needs no scope: it is {@link Device#handle}.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface NativeScope extends AutoCloseable {
  /**
   * Where an array lies. Its buffer may be larger than it, and may hold other arrays.
   *
   * @param handle the {@code cl_mem}
   * @param offset the number of elements in the buffer before the array's first
   * @param byteOffset the same in bytes
   */
  record Location(long handle, long offset, long byteOffset) {}

  /** The {@code cl_platform_id}. */
  long platform();

  /** The {@code cl_context}. */
  long context();

  /** The {@code cl_command_queue}, which is in order. */
  long queue();

  /**
   * Names a one-dimensional array that the other code only reads. If a launch that wrote it may
   * still fault, this waits for that launch, and throws its fault. It also waits for earlier work
   * that a user event holds back.
   */
  Location read(DeviceArray<?> array);

  /** Like {@link #read(DeviceArray)}, for an image. Returns its {@code cl_mem}. */
  long read(Image2D image);

  /** Like {@link #read(DeviceArray)}, for an array that the other code may write too. */
  Location write(DeviceArray<?> array);

  /** Like {@link #write(DeviceArray)}, for an image. Returns its {@code cl_mem}. */
  long write(Image2D image);

  /** Ends the loan. It does not wait for the other code's work. */
  @Override
  void close();
}
