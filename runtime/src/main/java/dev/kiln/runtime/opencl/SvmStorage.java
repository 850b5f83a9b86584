package dev.kiln.runtime.opencl;

import dev.kiln.DeviceMemoryException;
import dev.kiln.KilnException;
import dev.kiln.Mapping;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.layout.ElementType;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jocl.CL;
import org.jocl.Pointer;

/**
 * Elements in coarse-grained shared virtual memory. OpenCL makes such memory the storage of a
 * buffer that is created over it, so launches and copies treat it as any other. It is freed only
 * when no buffer that was mapped from it is reachable, so that none can dangle.
 */
final class SvmStorage extends ClStorage {
  /** NVIDIA's driver leaks if one thread frees such memory while another makes some. */
  private static final Object LIFE = new Object();

  private final ClContext context;
  private final Pointer memory;
  private final AtomicInteger holders = new AtomicInteger(1);

  private SvmStorage(
      ClContext context, Pointer memory, ClBuffer buffer, ElementType type, int count) {
    super(context.buffers, buffer, type, count);
    this.context = context;
    this.memory = memory;
  }

  static SvmStorage allocate(ClContext context, ElementType type, int count) {
    long bytes = ClStorage.bytes(type, count);
    // A driver may promise more of this memory than the device has, and fail when it is touched.
    return context.buffers.reserve(
        bytes,
        () -> {
          synchronized (LIFE) {
            Pointer memory = obtain(context, bytes);
            try {
              return new SvmStorage(
                  context, memory, ClBuffer.over(context.handle, memory, bytes), type, count);
            } catch (RuntimeException e) {
              free(context, memory);
              throw e;
            }
          }
        });
  }

  @Override
  public Window map(int position, int count, Mapping.Access access) {
    long flags = CL.CL_MAP_READ | (access == Mapping.Access.READ ? 0 : CL.CL_MAP_WRITE);
    ClQueue queue = context.copyQueue;
    ByteBuffer mapped =
        context.examined(unused -> buffer.map(queue, flags, bytes(position), bytes(count)));
    holders.incrementAndGet();
    Settings.CLEANER.register(mapped, this::release);
    return new Window(
        mapped,
        () -> {
          queue.complete(() -> Cl.check("clEnqueueUnmapMemObject", buffer.unmap(queue, mapped)));
        });
  }

  @Override
  public void release() {
    if (holders.decrementAndGet() == 0) {
      synchronized (LIFE) {
        buffer.release();
        free(context, memory);
      }
      context.buffers.unreserve(buffer.bytes);
    }
  }

  private static Pointer obtain(ClContext context, long bytes) {
    String device = context.device.capabilities.name();
    try {
      return Cl.create(
          "clSVMAlloc",
          error -> {
            Pointer memory = CL.clSVMAlloc(context.handle, CL.CL_MEM_READ_WRITE, bytes, 0);
            error[0] = memory == null ? CL.CL_MEM_OBJECT_ALLOCATION_FAILURE : CL.CL_SUCCESS;
            return memory;
          });
    } catch (KilnException e) {
      // The call has no error codes.
      Settings.LOG.log(Level.DEBUG, "clSVMAlloc failed", e);
    } catch (UnsupportedOperationException e) {
      throw new KilnException(
          "The OpenCL loader is too old for the shared virtual memory of " + device, e);
    }
    throw new DeviceMemoryException(
        device + " has no " + bytes + " bytes of shared virtual memory");
  }

  private static void free(ClContext context, Pointer memory) {
    Cl.release(
        memory,
        unused -> {
          CL.clSVMFree(context.handle, memory);
          return CL.CL_SUCCESS;
        });
  }
}
