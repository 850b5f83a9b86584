package dev.kiln.runtime.check;

/**
 * The elements of one memory in one launch. The value of an access is the slots that hold the
 * leaves of one element, or the lanes of a vector of neighbours.
 */
interface Cells {
  void load(int position, long[] slots, int[] value);

  void store(int position, long[] slots, int[] value);

  /** The subscripts by which the kernel's source reaches a position, such as {@code [2][5]}. */
  String subscripts(int position);
}
