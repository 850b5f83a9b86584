package dev.kiln.runtime.backend;

import java.util.List;

/** What went wrong in one work-item. */
public sealed interface Fault {
  /** The item's three indexes. */
  List<Integer> item();

  /** A site of the description, and the values that it recorded: two or more. */
  record AtSite(List<Integer> item, int site, List<Integer> values) implements Fault {
    public int first() {
      return values.get(0);
    }

    public int second() {
      return values.get(1);
    }
  }

  /** What the kernel's own method threw. */
  record Thrown(List<Integer> item, Throwable thrown) implements Fault {}
}
