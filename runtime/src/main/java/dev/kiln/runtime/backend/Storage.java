package dev.kiln.runtime.backend;

import dev.kiln.Mapping;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block of device memory. */
public interface Storage {
  /** Elements that the host may work on until it closes this. */
  record Window(ByteBuffer bytes, Runnable close) {}

  ElementType type();

  /** The number of elements. */
  int count();

  /** Lends some elements, at least one, in place; or gives null if they must be copied. */
  default @Nullable Window map(int position, int count, Mapping.Access access) {
    return null;
  }

  /** Whether it is the user's own Java arrays. */
  default boolean isInPlace() {
    return false;
  }

  /** The parts of those arrays that hold some elements. */
  default List<Run.Piece> inPlace(int position, int count) {
    throw new UnsupportedOperationException();
  }

  /** From now on it does not keep those arrays reachable. Work that uses one must. */
  default void holdWeakly() {}

  /** The same memory, which holds bytes, as other numbers. The result is never released. */
  default Storage as(ElementType numbers) {
    throw new UnsupportedOperationException();
  }

  /** Gives the memory up. It is called once, when no command uses it any more. */
  void release();
}
