package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Garbage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jocl.CL;
import org.jocl.cl_context;

/**
 * Host memory that the device reaches directly. It is freed only when its buffer is unreachable, so
 * no view of it can dangle. A device that does not stage gets plain direct buffers.
 */
final class PinnedMemory {
  private static final int LEAST_CHUNK = 64 << 10;
  private static final long MOST_IDLE_BYTES = 128 << 20;

  private final cl_context context;
  private final ClQueue queue;
  private final Tuning tuning;
  private final Deque<ByteBuffer> idle = new ArrayDeque<>();

  private long idleBytes;

  PinnedMemory(cl_context context, ClQueue queue, Tuning tuning) {
    this.context = context;
    this.queue = queue;
    this.tuning = tuning;
  }

  ByteBuffer allocateZeroed(int bytes) {
    ByteBuffer buffer = allocate(bytes);
    byte[] zeros = new byte[Math.min(bytes, 1 << 16)];
    while (buffer.hasRemaining()) {
      buffer.put(zeros, 0, Math.min(zeros.length, buffer.remaining()));
    }
    return buffer.clear();
  }

  /** A staging buffer of at least that size. The last one used may still be in the cache. */
  ByteBuffer takeChunk(int bytes) {
    int size = Math.max(Math.max(LEAST_CHUNK, bytes), Integer.highestOneBit(bytes - 1) << 1);
    synchronized (idle) {
      for (Iterator<ByteBuffer> newest = idle.descendingIterator(); newest.hasNext(); ) {
        ByteBuffer chunk = newest.next();
        if (chunk.capacity() == size) {
          newest.remove();
          idleBytes -= size;
          return chunk;
        }
      }
    }
    return allocate(size);
  }

  void giveBack(ByteBuffer chunk) {
    synchronized (idle) {
      idle.addLast(chunk);
      idleBytes += chunk.capacity();
      while (idleBytes > MOST_IDLE_BYTES) {
        idleBytes -= idle.removeFirst().capacity();
      }
    }
  }

  private ByteBuffer allocate(int bytes) {
    if (!tuning.staging || bytes == 0) {
      return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }

    ClBuffer buffer = ClBuffer.onHost(context, bytes);
    ByteBuffer twin;
    ByteBuffer mapped;
    try {
      // JOCL unmaps only through a buffer with the mapped address, and by then the user's is gone.
      // Pinned memory does not move, so an earlier mapping, never read or written, stands in.
      twin = map(buffer);
      Cl.check("clEnqueueUnmapMemObject", buffer.unmap(queue, twin));
      mapped = map(buffer);
    } catch (RuntimeException e) {
      buffer.release();
      throw e;
    }
    Garbage.track(
        mapped,
        bytes,
        () -> {
          buffer.unmap(queue, twin);
          Cl.status(() -> CL.clFlush(queue.handle));
          buffer.release();
        });
    return mapped.order(ByteOrder.nativeOrder());
  }

  private ByteBuffer map(ClBuffer buffer) {
    return buffer.map(queue, CL.CL_MAP_READ | CL.CL_MAP_WRITE, 0, buffer.bytes);
  }
}
