package dev.kiln.runtime.memory;

import dev.kiln.DeviceMemoryException;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.order.Waits;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The host memory to which one device's mappings are copied. New memory costs many times what the
 * copy does, so a large buffer waits a while for the next mapping. Only mappings ever get it, since
 * its last user may still hold it.
 */
final class MappingBuffers {
  private static final int LARGE = 1 << 20;
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final class Idle {
    final ByteBuffer buffer;
    final long since = System.nanoTime();

    Idle(ByteBuffer buffer) {
      this.buffer = buffer;
    }
  }

  private final Backend backend;
  private final List<Idle> idle = new ArrayList<>();
  private boolean expiring;

  MappingBuffers(Backend backend) {
    this.backend = backend;
  }

  /** A direct buffer of at least that size, with any contents. */
  ByteBuffer take(int bytes) {
    if (bytes < LARGE) {
      return ByteBuffer.allocateDirect(bytes);
    }
    synchronized (this) {
      for (int i = idle.size() - 1; i >= 0; i--) {
        if (idle.get(i).buffer.capacity() >= bytes) {
          return idle.remove(i).buffer;
        }
      }
      idle.clear(); // So it never holds more than has been mapped at once.
    }
    try {
      return backend.allocatePinned(bytes);
    } catch (DeviceMemoryException noneToPin) {
      return ByteBuffer.allocateDirect(bytes);
    }
  }

  synchronized void giveBack(ByteBuffer buffer) {
    if (buffer.capacity() >= LARGE) {
      idle.add(new Idle(buffer));
      expireLater();
    }
  }

  private void expireLater() {
    if (!expiring && !idle.isEmpty()) {
      expiring = true;
      Waits.later(IDLE_NANOS, this::expire);
    }
  }

  private synchronized void expire() {
    idle.removeIf(one -> System.nanoTime() - one.since >= IDLE_NANOS);
    expiring = false;
    expireLater();
  }
}
