package dev.kiln.math;

/** What the vectors share. */
final class Lanes {
  private Lanes() {}

  /**
   * Throws for a store that starts in an array and runs past its end. A device makes a store whole
   * or not at all, and a kernel that catches the exception must see the same in plain Java.
   */
  static void checkEnd(int length, int offset, int lanes) {
    if (offset > length - lanes && offset >= 0 && offset < length) {
      throw new ArrayIndexOutOfBoundsException(
          "Index " + length + " out of bounds for length " + length);
    }
  }
}
