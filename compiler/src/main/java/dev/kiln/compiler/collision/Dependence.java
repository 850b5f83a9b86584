package dev.kiln.compiler.collision;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.prove.Term;
import java.util.List;

/**
 * Two accesses that are sure to make one item depend on another in some launches.
 *
 * @param written the input that is written, or -1 for memory that the kernel declares
 * @param other the input of the other access; if it differs, the two must be one array. It may also
 *     be {@link #ROWS}.
 * @param writtenRow the subscripts of a row of the written input. If it or {@code otherRow} has
 *     any, it is these two rows that must be one array.
 * @param when the launches
 * @param always whether the ordinary ones are among them, so that the build can refuse the kernel
 */
public record Dependence(
    int written,
    int other,
    List<Term> writtenRow,
    List<Term> otherRow,
    Term when,
    boolean always,
    Finding finding) {
  /** Says that the written input must hold one row twice. */
  public static final int ROWS = -2;

  Dependence(int written, int other, Term when, boolean always, Finding finding) {
    this(written, other, List.of(), List.of(), when, always, finding);
  }
}
