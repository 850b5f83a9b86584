package dev.kiln.compiler.codec;

import org.jspecify.annotations.Nullable;

/**
 * Makes stored objects without reflection, whose first call of a constructor takes milliseconds.
 */
public interface Constructors {
  /** Gives null for a class that it leaves to reflection. */
  @Nullable Object make(Class<?> type, Object[] parts);
}
