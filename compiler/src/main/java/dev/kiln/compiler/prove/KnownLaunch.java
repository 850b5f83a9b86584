package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Site;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a proof knows of the launches that it is for.
 *
 * @param holds whether it may rest on a condition
 * @param shared the arrays that share written memory with another input, or with themselves
 * @param marked the arrays in which the tiles of two indexes may meet, with the fault for that
 * @param sampled whether they check the accesses that are neither proved apart nor suspected
 */
public record KnownLaunch(
    Predicate<Term> holds, Set<Integer> shared, Map<Integer, Site> marked, boolean sampled) {
  /** What the build hopes for: every condition holds, and no written array is reached twice. */
  public static final KnownLaunch IDEAL = new KnownLaunch(condition -> true, Set.of(), false);

  public KnownLaunch(Predicate<Term> holds, Set<Integer> shared, boolean sampled) {
    this(holds, shared, Map.of(), sampled);
  }
}
