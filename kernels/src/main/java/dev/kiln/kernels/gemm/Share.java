package dev.kiln.kernels.gemm;

import dev.kiln.KernelCode;

/**
 * The runs of a panel that one item moves. The runs are numbered so that neighbouring items read
 * neighbouring elements.
 *
 * @param lines the panel's, a multiple of 4
 * @param depth the panel's, a multiple of 8
 */
@KernelCode
record Share(int lines, int depth, int item, int items) {
  int runs(boolean wide) {
    return (all(wide) + items - 1) / items;
  }

  /** The number of an item's run. Where there are too few, several items take the same. */
  int run(int own, boolean wide) {
    return (own * items + item) % all(wide);
  }

  boolean isFirstTaker(int own, boolean wide) {
    return own * items + item < all(wide);
  }

  // Along a line, neighbours cover 8 elements, which is one sector of memory.
  int line(int run, boolean along, boolean wide) {
    return along ? run / (wide ? 2 : 8) % lines : run % (wide ? lines / 4 : lines) * (wide ? 4 : 1);
  }

  int step(int run, boolean along, boolean wide) {
    int each = wide ? 2 : 8;
    return along
        ? run % each * (wide ? 4 : 1) + run / (each * lines) % (depth / 8) * 8
        : run / (wide ? lines / 4 : lines) % depth;
  }

  private int all(boolean wide) {
    return lines * depth / (wide ? 4 : 1);
  }
}
