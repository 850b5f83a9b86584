package dev.kiln.runtime.chain;

import dev.kiln.spi.Span;

/** A chain's steps as Java, for JTP. */
interface Steps {
  /**
   * Runs a row of indexes, and stores the elements that get through.
   *
   * @param next where the first of them goes
   * @return where the next would go
   */
  int run(Object[] functions, Object out, int next, int from, int to, int y, int z, Span span);
}
