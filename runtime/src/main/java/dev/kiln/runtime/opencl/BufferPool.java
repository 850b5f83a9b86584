package dev.kiln.runtime.opencl;

import dev.kiln.DeviceMemoryException;
import dev.kiln.runtime.backend.Capabilities;
import dev.kiln.runtime.backend.Garbage;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jocl.cl_context;
import org.jspecify.annotations.Nullable;

/**
 * Reuses device buffers. It also keeps its own count of the device's memory, because drivers
 * allocate at first use and would report a shortage too late.
 */
final class BufferPool {
  private static final int MOST_IDLE = 256;

  /** Pools of different contexts may draw on the same memory. */
  private static final Set<BufferPool> ALL =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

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
    ALL.add(this);
  }

  /** Frees every idle buffer, when a driver has run out of memory. */
  static void emptyAll() {
    for (BufferPool pool : ALL.toArray(new BufferPool[0])) {
      synchronized (pool) {
        pool.trim(0);
      }
    }
  }

  /** A buffer of at least that size, with any contents. */
  ClBuffer take(long bytes) {
    long size = Math.max(bytes, Math.min(sizeClass(bytes), device.maxAllocation()));
    ClBuffer buffer;
    long fitting;
    synchronized (this) {
      buffer = takeIdle(size);
      fitting = size > device.globalMemory() - usedBytes ? bytes : size;
      usedBytes += buffer == null ? 0 : size;
    }
    if (buffer == null) {
      return reserve(fitting, () -> ClBuffer.onDevice(context, fitting));
    }
    Garbage.add(size);
    return buffer;
  }

  synchronized void giveBack(ClBuffer buffer) {
    unreserve(buffer.bytes);
    if (buffer.bytes > idleLimit) {
      buffer.release();
    } else {
      idle.addLast(buffer);
      idleBytes += buffer.bytes;
      trim(idleLimit);
    }
  }

  /**
   * Makes an object whose memory comes from elsewhere, and counts that until {@link #unreserve}.
   */
  <T> T reserve(long bytes, Supplier<T> maker) {
    synchronized (this) {
      makeRoom(bytes);
      usedBytes += bytes;
    }
    Garbage.add(bytes);
    try {
      // Outside the lock, since a shortage empties every pool.
      return maker.get();
    } catch (RuntimeException | Error e) {
      unreserve(bytes);
      throw e;
    }
  }

  synchronized void unreserve(long bytes) {
    usedBytes -= bytes;
    Garbage.remove(bytes);
  }

  private @Nullable ClBuffer takeIdle(long size) {
    for (Iterator<ClBuffer> newest = idle.descendingIterator(); newest.hasNext(); ) {
      ClBuffer buffer = newest.next();
      if (buffer.bytes == size) {
        newest.remove();
        idleBytes -= size;
        return buffer;
      }
    }
    return null;
  }

  private void makeRoom(long bytes) {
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
    trim((free - bytes) / 2);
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
