package dev.kiln.spi;

import dev.kiln.WorkItem;

/** Work-items that are neighbours in dimension 0. */
public interface Span {
  /** The first index in dimension 0. */
  int from();

  /** The index after the last in dimension 0. */
  int to();

  /** The index in dimension 1 or 2. */
  int index(int dimension);

  /** The work-item at an index of the span. It is valid until the next call. */
  WorkItem item(int index);

  /** The group's array for the kernel's local parameter of that number, counted from 0. */
  <A> A local(int number, Class<A> type, int... lengths);

  /** Wraps what the work-item at an index threw, for the loop to throw. */
  RuntimeException fault(int index, Throwable thrown);
}
