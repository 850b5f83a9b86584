package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;

/** Elements in a pooled buffer. */
sealed class ClStorage implements Storage permits SvmStorage {
  final ClBuffer buffer;
  private final BufferPool pool;
  private final ElementType type;
  private final int count;

  ClStorage(BufferPool pool, ElementType type, int count) {
    this(pool, pool.take((long) Math.max(1, count) * type.size()), type, count);
  }

  ClStorage(BufferPool pool, ClBuffer buffer, ElementType type, int count) {
    this.pool = pool;
    this.type = type;
    this.count = count;
    this.buffer = buffer;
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
