package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;

/** Elements in a pooled buffer. */
final class ClStorage implements Storage {
  final ClBuffer buffer;
  private final BufferPool pool;
  private final ElementType type;
  private final int count;

  ClStorage(BufferPool pool, ElementType type, int count) {
    this.pool = pool;
    this.type = type;
    this.count = count;
    buffer = pool.take(bytes(Math.max(1, count)));
  }

  @Override
  public ElementType type() {
    return type;
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public void release() {
    pool.giveBack(buffer);
  }

  /** The bytes of that many elements, which is also the offset of that position. */
  long bytes(int elements) {
    return (long) elements * type.size();
  }
}
