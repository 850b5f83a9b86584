package dev.kiln.runtime.opencl;

import dev.kiln.DeviceMemoryException;
import dev.kiln.runtime.backend.Capabilities;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jocl.cl_context;

/**
 * Reuses device buffers. It also keeps its own count of the device's memory, because drivers
 * allocate at first use and would report a shortage too late.
 */
final class BufferPool {
  private static final int MOST_IDLE = 256;

  private final cl_context context;
  private final Capabilities device;
  private final long idleLimit;
  private final Deque<ClBuffer> idle = new ArrayDeque<>();
  private long idleBytes;
  private long usedBytes;

  BufferPool(cl_context context, Capabilities device, long idleLimit) {
    this.context = context;
    this.device = device;
    this.idleLimit = idleLimit;
  }

  /** A buffer of at least that size, with any contents. */
  synchronized ClBuffer take(long bytes) {
    long size = Math.max(bytes, Math.min(sizeClass(bytes), device.maxAllocation()));
    for (Iterator<ClBuffer> newest = idle.descendingIterator(); newest.hasNext(); ) {
      ClBuffer buffer = newest.next();
      if (buffer.bytes == size) {
        newest.remove();
        idleBytes -= size;
        usedBytes += size;
        return buffer;
      }
    }
    long free = freeFor(bytes);
    size = size > free ? bytes : size;
    trim((free - size) / 2);
    ClBuffer buffer = create(size);
    usedBytes += size;
    return buffer;
  }

  synchronized void giveBack(ClBuffer buffer) {
    usedBytes -= buffer.bytes;
    if (buffer.bytes > idleLimit) {
      buffer.release();
    } else {
      idle.addLast(buffer);
      idleBytes += buffer.bytes;
      trim(idleLimit);
    }
  }

  /** Counts memory that comes from elsewhere as used, and makes room for it. */
  synchronized void reserve(long bytes) {
    trim((freeFor(bytes) - bytes) / 2);
    usedBytes += bytes;
  }

  synchronized void unreserve(long bytes) {
    usedBytes -= bytes;
  }

  private long freeFor(long bytes) {
    long free = device.globalMemory() - usedBytes;
    if (bytes > free) {
      throw new DeviceMemoryException(
          "An array needs "
              + bytes
              + " bytes, but "
              + device.name()
              + " has "
              + free
              + " of its "
              + device.globalMemory()
              + " left");
    }
    return free;
  }

  private ClBuffer create(long size) {
    try {
      return ClBuffer.onDevice(context, size);
    } catch (DeviceMemoryException e) {
      trim(0);
      return ClBuffer.onDevice(context, size);
    }
  }

  private void trim(long limit) {
    while (idleBytes > limit || idle.size() > MOST_IDLE) {
      ClBuffer oldest = idle.removeFirst();
      idleBytes -= oldest.bytes;
      oldest.release();
    }
  }

  /** Wastes at most an eighth. A size that is never pooled stays exact, for memory checkers. */
  private long sizeClass(long bytes) {
    long step = Math.max(256, Long.highestOneBit(bytes) / 8);
    return bytes > idleLimit ? bytes : (bytes + step - 1) / step * step;
  }
}
