package dev.kiln.runtime.opencl;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_buffer_region;
import org.jocl.cl_context;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** An OpenCL buffer. */
final class ClBuffer {
  private static final AtomicLong IDS = new AtomicLong();

  /** Never reused, as a handle can be, so a cached kernel argument cannot be stale. */
  final long id = IDS.incrementAndGet();

  final cl_mem handle;

  final long bytes;

  private ClBuffer(cl_context context, long flags, long bytes, @Nullable Pointer contents) {
    this(
        Cl.create(
            "clCreateBuffer of " + bytes + " bytes",
            error -> CL.clCreateBuffer(context, flags, bytes, contents, error)),
        bytes);
  }

  /** Takes over a memory object of any kind. */
  ClBuffer(cl_mem handle, long bytes) {
    this.handle = handle;
    this.bytes = bytes;
  }

  static ClBuffer onDevice(cl_context context, long bytes) {
    return new ClBuffer(context, CL.CL_MEM_READ_WRITE, bytes, null);
  }

  static ClBuffer onHost(cl_context context, long bytes) {
    return new ClBuffer(context, CL.CL_MEM_READ_WRITE | CL.CL_MEM_ALLOC_HOST_PTR, bytes, null);
  }

  /** A buffer whose storage is that shared virtual memory. */
  static ClBuffer over(cl_context context, Pointer shared, long bytes) {
    return new ClBuffer(context, CL.CL_MEM_READ_WRITE | CL.CL_MEM_USE_HOST_PTR, bytes, shared);
  }

  /** A sub-buffer. The offset must have the device's alignment. */
  ClBuffer part(long offset, long length) {
    var region = new cl_buffer_region(offset, length);
    int kind = CL.CL_BUFFER_CREATE_TYPE_REGION;
    return new ClBuffer(
        Cl.create(
            "clCreateSubBuffer",
            error -> CL.clCreateSubBuffer(handle, CL.CL_MEM_READ_WRITE, kind, region, error)),
        length);
  }

  static ClBuffer holding(cl_context context, int[] contents) {
    return holding(context, Pointer.to(contents), 4L * contents.length);
  }

  static ClBuffer holding(cl_context context, Pointer contents, long bytes) {
    return new ClBuffer(context, CL.CL_MEM_READ_WRITE | CL.CL_MEM_COPY_HOST_PTR, bytes, contents);
  }

  /** Maps some of it into the host's memory, and waits. */
  ByteBuffer map(ClQueue queue, long access, long offset, long length) {
    return Cl.create(
        "clEnqueueMapBuffer of " + length + " bytes",
        error ->
            CL.clEnqueueMapBuffer(
                queue.handle, handle, true, access, offset, length, 0, null, null, error));
  }

  /**
   * Starts to undo a {@link #map}, and gives the status. A mapped buffer is useless, so it tries
   * twice.
   */
  int unmap(ClQueue queue, ByteBuffer mapped) {
    IntSupplier call =
        () -> CL.clEnqueueUnmapMemObject(queue.handle, handle, mapped, 0, null, null);
    return Cl.status(call) == CL.CL_SUCCESS ? CL.CL_SUCCESS : Cl.status(call);
  }

  /** OpenCL frees it once the commands that use it are done. */
  void release() {
    Cl.release(handle, CL::clReleaseMemObject);
  }
}
