package dev.kiln.processor.model;

import javax.lang.model.element.ExecutableElement;

/** How the results of a kernel's work-items are combined. */
public sealed interface Reduction {

  /**
   * An operation of {@code Reduce.Op}: on int, long, float and double, or for AND and OR on int,
   * long and boolean.
   */
  enum Standard implements Reduction {
    SUM,
    PRODUCT,
    MIN,
    MAX,
    AND,
    OR
  }

  /** Static, non-private methods of the kernel's class. */
  record Custom(ExecutableElement combine, ExecutableElement identity) implements Reduction {}
}
