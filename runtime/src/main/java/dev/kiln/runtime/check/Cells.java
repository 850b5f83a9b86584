package dev.kiln.runtime.check;

/**
 * The elements of one memory in one launch. The first operand of an access is its index, and the
 * others are the leaves of one element, or the lanes of a vector of neighbours.
 */
interface Cells {
  void load(int position, long[] registers, int[] operands);

  void store(int position, long[] registers, int[] operands);

  /** The subscripts by which the kernel's source reaches a position, such as {@code [2][5]}. */
  String subscripts(int position);
}
