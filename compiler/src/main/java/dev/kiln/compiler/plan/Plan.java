package dev.kiln.compiler.plan;

import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.prove.Term;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ways to run a kernel.
 *
 * @param finish the second stage of a reduction
 * @param overwrites when every element of an input is written
 * @param privateBytes what a work-item keeps outside registers
 * @param proved the body of one work-item under the conditions of the launch
 * @param origins for each of those conditions, the first check that needs it
 */
public record Plan(
    Kernel kernel,
    List<Variant> variants,
    @Nullable Entry finish,
    Map<Integer, Term> overwrites,
    Term privateBytes,
    List<Stmt> proved,
    Map<Term, Site> origins,
    Hazards hazards) {

  public Plan with(List<Variant> others, @Nullable Entry otherFinish) {
    return new Plan(
        kernel, others, otherFinish, overwrites, privateBytes, proved, origins, hazards);
  }

  /** The checks that even the fastest variant makes. */
  public List<Remaining> remaining() {
    return RemainingChecks.find(proved);
  }

  /**
   * A variant.
   *
   * @param distinct whether it assumes that no written array is reached twice
   * @param width how many neighbours each work-item handles
   */
  public record Variant(Entry entry, boolean distinct, List<Term> conditions, int width) {}

  /** A check, and why it stays. */
  public record Remaining(Position at, String reason) {}
}
