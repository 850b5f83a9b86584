package dev.kiln.runtime.backend;

import dev.kiln.runtime.layout.ElementType;

/** A block of device memory. */
public interface Storage {
  ElementType type();

  /** The number of elements. */
  int count();

  /** Gives the memory up. It is called once, when no command uses it any more. */
  void release();
}
