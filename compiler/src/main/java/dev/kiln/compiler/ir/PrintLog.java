package dev.kiln.compiler.ir;

import java.util.List;

/**
 * The layout of the array of ints in which a kernel leaves what it prints. After the header come
 * entries: their size, their site, the work-item's three indexes, and the words of the site's
 * recipe.
 */
public final class PrintLog {
  /** The position of the element that says where the next entry goes. */
  public static final int NEXT = 0;

  /** That of the one which says where the first entry began that did not fit. */
  public static final int FULL_AT = 1;

  /** That of the number of prints that were dropped. */
  public static final int DROPPED = 2;

  public static final int HEADER = 3;
  public static final int ENTRY_HEADER = 5;

  /**
   * So few that {@link #NEXT} cannot overflow, though all the threads of a GPU add to it at once.
   */
  public static final int LARGEST_ENTRY = 4096;

  private PrintLog() {}

  /** The number of the input that is the log, or -1 if the kernel prints nothing. */
  public static int among(List<Input> inputs) {
    for (Input input : inputs) {
      if (input.source() == Input.Source.PRINTS && input.use().writes()) {
        return input.number();
      }
    }
    return -1;
  }
}
