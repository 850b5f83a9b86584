package dev.kiln.compiler.prove;

import java.util.Set;
import java.util.function.Predicate;

/**
 * What a proof knows of the launches that it is for.
 *
 * @param holds whether it may rest on a condition
 * @param shared the arrays that share written memory with another input, or with themselves
 */
public record KnownLaunch(Predicate<Term> holds, Set<Integer> shared) {
  /** What the build hopes for: every condition holds, and no written array is reached twice. */
  public static final KnownLaunch IDEAL = new KnownLaunch(condition -> true, Set.of());
}
