package dev.kiln.runtime.opencl;

import dev.kiln.Mapping;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Elements in a pooled buffer. */
class ClStorage implements Storage {
  final ClBuffer buffer;
  private final BufferPool pool;

  /** A cleaner holds this, which must not keep loaded the class whose field holds the array. */
  private final Reference<ElementType> type;

  private final int elementBytes;
  private final int count;

  ClStorage(BufferPool pool, ElementType type, int count) {
    this(pool, pool.take(bytes(type, count)), type, count);
  }

  ClStorage(BufferPool pool, ClBuffer buffer, ElementType type, int count) {
    this.pool = pool;
    this.type = new WeakReference<>(type);
    elementBytes = type.size();
    this.count = count;
    this.buffer = buffer;
  }

  @Override
  public ElementType type() {
    return Objects.requireNonNull(type.get());
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public Storage as(ElementType numbers) {
    int size = numbers.size();
    return new ClStorage(pool, buffer, numbers, count / size) {
      @Override
      public @Nullable Window map(int position, int length, Mapping.Access access) {
        return ClStorage.this.map(position * size, length * size, access);
      }
    };
  }

  @Override
  public void release() {
    pool.giveBack(buffer);
  }

  /** The bytes of that many elements, which is also the offset of that position. */
  long bytes(int elements) {
    return (long) elements * elementBytes;
  }

  /** Never 0, and in whole words, since an atomic update of a byte swaps the word round it. */
  static long bytes(ElementType type, int count) {
    return ((long) Math.max(1, count) * type.size() + 3) & -4;
  }
}
