package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.prove.Alignment;
import dev.kiln.compiler.prove.PrivateSize;
import dev.kiln.compiler.prove.Prover;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.sync.Rejoin;
import dev.kiln.compiler.sync.Rounds;
import dev.kiln.compiler.sync.Votes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Chooses the variants of a kernel. */
public final class Planner {
  private final Kernel kernel;
  private final boolean inRounds;
  private final Terms terms = new Terms();
  private final List<Plan.Variant> variants = new ArrayList<>();

  private Planner(Kernel kernel) {
    this.kernel = kernel;
    inRounds = kernel.grouped() && Rounds.suit(kernel.body());
  }

  public static Plan plan(Kernel kernel) {
    return new Planner(kernel).plan();
  }

  private Plan plan() {
    Prover.Proof proof = Prover.atLaunch(kernel, terms);
    List<Stmt> proved = Alignment.always(kernel, Tidy.tidy(proof.body()), terms);
    Prover.Proof aligned = Alignment.prove(kernel, proved, terms);
    if (!aligned.conditions().isEmpty()) {
      addPair(
          "aligned",
          "aligned_sliced",
          aligned.body(),
          both(proof.conditions(), aligned.conditions()));
    } else {

      addWide(proved, proof.conditions());
    }
    addPair("proved", "sliced", proved, proof.conditions());
    List<Stmt> checked = Alignment.always(kernel, Tidy.tidy(Prover.always(kernel, terms)), terms);
    variants.add(new Plan.Variant(entry("checked", checked, false), List.of(), 1));
    Entry finish =
        kernel.reducer() == null ? null : new ReductionFrame(kernel, kernel.reducer()).finish();
    return new Plan(
        kernel,
        variants,
        finish,
        Overwrites.find(kernel, terms),
        PrivateSize.of(kernel, terms),
        proved,
        proof.origins());
  }

  /**
   * Adds a variant without offsets, which on a GPU cost up to a fifth of a kernel's time in address
   * arithmetic, and then one with them if the body has any.
   */
  private void addPair(String label, String slicedLabel, List<Stmt> body, List<Term> conditions) {
    Entry entry = entry(slicedLabel, body, true);
    List<Term> atStart =
        entry.arguments().stream()
            .filter(argument -> argument instanceof Entry.Start)
            .map(
                start ->
                    terms.eq(
                        terms.leaf(
                            Expr.Host.of(Expr.Host.Kind.START, ((Entry.Start) start).memory())),
                        terms.of(0)))
            .toList();
    variants.add(new Plan.Variant(entry.atBufferStarts(label), both(conditions, atStart), 1));
    if (!atStart.isEmpty()) {
      variants.add(new Plan.Variant(entry, conditions, 1));
    }
  }

  private Entry entry(String label, List<Stmt> body, boolean distinct) {
    List<Stmt> item = Votes.resolve(Guards.expand(LoopVersions.apply(body, distinct)));
    List<Stmt> whole =
        kernel.reducer() != null
            ? new ReductionFrame(kernel, kernel.reducer()).first(item, Lanes.NONE)
            : kernel.grouped() ? forCpus(Tidy.tidy(item)) : RangeFrame.guarded(kernel, item);
    return Entry.of(label, kernel, Tidy.tidy(whole), distinct);
  }

  private List<Stmt> forCpus(List<Stmt> item) {
    return inRounds ? Rounds.apply(item) : Rejoin.apply(item);
  }

  private void addWide(List<Stmt> body, List<Term> conditions) {
    Lanes lanes = Lanes.find(kernel, body);
    if (!lanes.isEmpty()) {
      List<Stmt> item = Votes.resolve(Guards.expand(body));
      boolean reduces = kernel.reducer() != null;
      List<Stmt> whole =
          kernel.reducer() != null
              ? new ReductionFrame(kernel, kernel.reducer()).first(item, lanes)
              : RangeFrame.wide(item, lanes);
      variants.add(
          new Plan.Variant(
              Entry.of("wide", kernel, Tidy.tidy(whole), true),
              both(conditions, lanes.conditions(terms)),
              reduces ? 1 : Lanes.WIDTH));
    }
  }

  private static List<Term> both(List<Term> first, List<Term> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
