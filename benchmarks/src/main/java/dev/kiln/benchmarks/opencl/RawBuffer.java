package dev.kiln.benchmarks.opencl;

import java.lang.reflect.Array;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;

/** Device memory for an array of floats, ints or bytes, with plain blocking copies. */
public final class RawBuffer implements AutoCloseable {
  final cl_mem memory;
  private final RawDevice device;
  private final long bytes;

  RawBuffer(RawDevice device, Object array) {
    this.device = device;
    bytes = (array instanceof byte[] ? 1L : 4L) * Array.getLength(array);
    memory = CL.clCreateBuffer(device.context, CL.CL_MEM_READ_WRITE, bytes, null, null);
    write(array);
  }

  /** Copies an array of the buffer's length to it. */
  public void write(Object array) {
    CL.clEnqueueWriteBuffer(device.queue, memory, true, 0, bytes, pointer(array), 0, null, null);
  }

  /** Copies the buffer to an array of its length. */
  public void read(Object array) {
    CL.clEnqueueReadBuffer(device.queue, memory, true, 0, bytes, pointer(array), 0, null, null);
  }

  @Override
  public void close() {
    CL.clReleaseMemObject(memory);
  }

  private static Pointer pointer(Object array) {
    return array instanceof byte[] packed
        ? Pointer.to(packed)
        : array instanceof float[] floats ? Pointer.to(floats) : Pointer.to((int[]) array);
  }
}
