package dev.kiln;

/** How closely a kernel's floating-point arithmetic follows Java. */
public enum MathMode {
  /**
   * Arithmetic, square roots and {@code fma} give Java's bits, and functions keep Java's bounds.
   */
  EXACT,
  /** The device may fuse multiply-adds and approximate division, roots and functions. */
  FAST
}
