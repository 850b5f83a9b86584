package dev.kiln.compiler.plan;

import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.merge.Merge;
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
 * @param remaining the checks that even the fastest variant makes
 * @param origins for each condition of the proof, the first check that needs it
 * @param sites those of the kernel, and then those that planning added
 * @param threads those that each index gets if the kernel has tiles, and else 0
 */
public record Plan(
    Kernel kernel,
    List<Variant> variants,
    @Nullable Entry finish,
    Map<Integer, Term> overwrites,
    Term privateBytes,
    List<Remaining> remaining,
    Map<Term, Site> origins,
    List<Site> sites,
    Hazards hazards,
    int threads) {

  public Plan with(List<Variant> others, @Nullable Entry otherFinish) {
    return new Plan(
        kernel,
        others,
        otherFinish,
        overwrites,
        privateBytes,
        remaining,
        origins,
        sites,
        hazards,
        threads);
  }

  Plan of(Kernel other) {
    return new Plan(
        other,
        variants,
        finish,
        overwrites,
        privateBytes,
        remaining,
        origins,
        sites,
        hazards,
        threads);
  }

  /**
   * A variant.
   *
   * @param distinct whether it assumes that no written array is reached twice
   * @param merge the indexes that each work-item takes
   */
  public record Variant(Entry entry, boolean distinct, List<Term> conditions, Merge merge) {}

  /** A check, and why it stays. */
  public record Remaining(Position at, String reason) {}
}
