package dev.kiln.runtime.backend;

import java.util.List;

/** What went wrong in one work-item. */
public sealed interface Fault {
  /** The item's three indexes. */
  List<Integer> item();

  /** A site of the description, and the two values that it recorded. */
  record AtSite(List<Integer> item, int site, int first, int second) implements Fault {}

  /** What the kernel's own method threw. */
  record Thrown(List<Integer> item, Throwable thrown) implements Fault {}
}
