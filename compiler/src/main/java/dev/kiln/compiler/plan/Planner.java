package dev.kiln.compiler.plan;

import static dev.kiln.compiler.ir.Verifier.after;

import dev.kiln.compiler.collision.Collisions;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.collision.Owners;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Copier;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.merge.Mergeable;
import dev.kiln.compiler.merge.SharedLoads;
import dev.kiln.compiler.prove.Alignment;
import dev.kiln.compiler.prove.KnownLaunch;
import dev.kiln.compiler.prove.PrivateSize;
import dev.kiln.compiler.prove.Prover;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.sync.Rejoin;
import dev.kiln.compiler.sync.Rounds;
import dev.kiln.compiler.sync.Uniformity;
import dev.kiln.compiler.sync.Votes;
import dev.kiln.compiler.tile.Distribution;
import dev.kiln.compiler.tile.MatrixUnit;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.zero.LocalZeros;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the variants of a kernel. */
public final class Planner {
  private final Kernel kernel;
  private final KnownLaunch launch;
  private final MatrixUnit unit;
  private final int threads;
  private final String suffix;
  private final boolean inRounds;
  private final boolean diverges;
  private final LocalZeros zeros;
  private final Collisions collisions;
  private final Terms terms = new Terms();
  private final List<Plan.Variant> variants = new ArrayList<>();

  private Planner(Kernel kernel, KnownLaunch launch, MatrixUnit unit, String suffix) {
    this.unit = unit;
    threads = Distribution.threads(kernel, unit);
    this.kernel = kernel;
    this.launch = launch;
    this.suffix = suffix;
    zeros = LocalZeros.asking(kernel);
    collisions = new Collisions(kernel, terms, launch);
    inRounds = kernel.grouped() && Rounds.suit(kernel.body());
    diverges = Uniformity.diverges(kernel.body());
  }

  /** The plan of the build. Its last variant, with every check, suits all launches. */
  public static Plan plan(Kernel kernel) {
    return plan(kernel, MatrixUnit.NONE);
  }

  /** The same for a device that may have tensor cores. */
  public static Plan plan(Kernel kernel, MatrixUnit unit) {
    return new Planner(kernel, KnownLaunch.IDEAL, unit, "").plan(true);
  }

  /**
   * A plan for a launch that suits no fast variant of the build's. It keeps the checks that this
   * launch needs.
   */
  public static Plan replan(Kernel kernel, KnownLaunch launch, MatrixUnit unit) {
    String suffix =
        launch.sampled() ? "_sampled" : launch.marked().isEmpty() ? "_replanned" : "_marked";
    return new Planner(kernel, launch, unit, suffix).plan(false);
  }

  /**
   * A plan with one variant that merges its items, or none if the kernel or the launch does not
   * suit the merge.
   *
   * @param fixed gives the numbers that the variant may be fitted to, or else {@link
   *     TermTable#NONE}
   */
  public static Plan merge(
      Kernel kernel, KnownLaunch launch, ToLongFunction<Expr.Host> fixed, Merge merge) {
    var planner = new Planner(kernel, launch, MatrixUnit.NONE, "");
    Prover.Proof proof = Prover.atLaunch(planner.collisions.fast(), planner.terms, launch);
    List<Stmt> proved = planner.finished(proof.body());
    planner.addMerged(
        proved, both(proof.conditions(), planner.collisions.conditions()), fixed, merge);
    Plan plan = planner.result(proof, proved, Set.of(), Hazards.NONE);
    return kernel.grouped() ? plan.of(MergedGroup.shrunk(kernel, merge)) : plan;
  }

  private Plan plan(boolean withChecked) {
    Kernel fast = collisions.fast();
    Prover.Proof proof = Prover.atLaunch(fast, terms, launch);
    List<Term> conditions = both(proof.conditions(), collisions.conditions());
    List<Stmt> proved = finished(proof.body());
    Prover.Proof aligned = Alignment.prove(kernel, proved, terms);
    if (!aligned.conditions().isEmpty()) {
      addPair("aligned", "aligned_sliced", aligned.body(), both(conditions, aligned.conditions()));
    } else if (threads == 0 && launch.shared().isEmpty() && fast.equals(kernel)) {
      addWide(proved, conditions);
    }
    Set<Site> hoisted = addPair("proved", "sliced", proved, conditions);
    List<Kernel> safe = withChecked ? collisions.safe() : List.of();
    for (int i = 0; i < safe.size(); i++) {
      List<Stmt> checked = finished(Prover.always(collisions.withOwners(safe.get(i)), terms));
      String label = i == 0 ? "checked" : "checked_aliased";
      checked = threads > 0 ? checked : new LoopVersions(checked, memory -> false).body;
      variants.add(
          new Plan.Variant(
              entry(label, checked, memory -> false), i < safe.size() - 1, List.of(), Merge.NONE));
    }
    return result(proof, proved, hoisted, withChecked ? collisions.hazards() : Hazards.NONE);
  }

  private Plan result(Prover.Proof proof, List<Stmt> proved, Set<Site> hoisted, Hazards hazards) {
    Entry finish =
        kernel.reducer() == null ? null : new ReductionFrame(kernel, kernel.reducer()).finish();
    return new Plan(
        kernel,
        variants,
        finish,
        Overwrites.find(kernel, terms),
        PrivateSize.of(
            threads > 0 && !variants.isEmpty()
                ? kernel.with(variants.get(variants.size() - 1).entry().body())
                : kernel,
            terms),
        RemainingChecks.find(proved, hoisted),
        proof.origins(),
        collisions.sites(),
        hazards,
        threads);
  }

  private List<Stmt> finished(List<Stmt> proved) {
    return after(
        "alignment", Alignment.always(kernel, Tidy.tidy(after("the prover", proved)), terms));
  }

  /**
   * Adds a variant without offsets, which on a GPU cost up to a fifth of a kernel's time in address
   * arithmetic, and then one with them if the body has any.
   *
   * @return the checks that they make before their loops
   */
  private Set<Site> addPair(
      String label, String slicedLabel, List<Stmt> body, List<Term> conditions) {
    var versions = new LoopVersions(threads > 0 ? List.of() : body, this::isExclusive);
    Entry entry =
        entry(slicedLabel + suffix, threads > 0 ? body : versions.body, this::isExclusive);
    List<Term> atStart = atStart(entry);
    add(entry.atBufferStarts(label + suffix), both(conditions, atStart), Merge.NONE);
    if (!atStart.isEmpty()) {
      add(entry, conditions, Merge.NONE);
    }
    return versions.hoisted;
  }

  /** The conditions that each array starts where its buffer does. */
  private List<Term> atStart(Entry entry) {
    return entry.arguments().stream()
        .filter(argument -> argument instanceof Entry.Start)
        .map(
            start -> terms.leaf(Expr.Host.of(Expr.Host.Kind.START, ((Entry.Start) start).memory())))
        .map(start -> terms.eq(start, terms.of(0)))
        .toList();
  }

  private void add(Entry entry, List<Term> conditions, Merge merge) {
    variants.add(new Plan.Variant(entry, launch.shared().isEmpty(), conditions, merge));
  }

  private boolean isExclusive(Memory memory) {
    return !launch.shared().contains(memory.input()) && !Owners.coversBuffer(memory);
  }

  private Entry entry(String label, List<Stmt> body, Predicate<Memory> exclusive) {
    if (threads > 0) {
      List<Stmt> thread = after("distribution", Distribution.apply(kernel, body, unit, exclusive));
      return Entry.of(
          label, kernel, Tidy.tidy(RangeFrame.byGroups(kernel, forCpus(thread, unit))), exclusive);
    }
    List<Stmt> item = withoutChecks(body);
    List<Stmt> whole =
        kernel.reducer() != null
            ? new ReductionFrame(kernel, kernel.reducer()).first(item, null)
            : kernel.grouped() ? forCpus(zeros.apply(Tidy.tidy(item))) : inRange(item);
    return Entry.of(label, kernel, Tidy.tidy(after("framing", whole)), exclusive);
  }

  private List<Stmt> withoutChecks(List<Stmt> body) {
    return after("votes", Votes.resolve(after("guards", Guards.expand(body)), diverges));
  }

  private List<Stmt> inRange(List<Stmt> item) {
    return Collections.disjoint(Walk.written(item), Walk.written(collisions.before()))
        ? RangeFrame.guarded(kernel, item)
        : RangeFrame.strided(kernel, collisions.before(), item, collisions.after());
  }

  /** A kernel whose subgroups diverge gets this when it is adapted. */
  private List<Stmt> forCpus(List<Stmt> item) {
    return diverges ? item : inRounds ? Rounds.apply(item) : Rejoin.apply(item);
  }

  private List<Stmt> forCpus(List<Stmt> thread, MatrixUnit on) {
    List<Stmt> item = Tidy.tidy(withoutChecks(thread));
    return !on.equals(MatrixUnit.NONE)
        ? item
        : Rounds.suit(thread) ? Rounds.apply(item) : Rejoin.apply(item);
  }

  private void addWide(List<Stmt> body, List<Term> conditions) {
    if (!Elementwise.test(kernel, body)) {
      return;
    }
    var merging =
        new Merging(
            kernel,
            Elementwise.MERGE,
            host -> host.kind() == Expr.Host.Kind.START || host.kind() == Expr.Host.Kind.ORIGIN);
    List<Stmt> whole =
        kernel.reducer() != null
            ? new ReductionFrame(kernel, kernel.reducer()).first(withoutChecks(body), merging)
            : MergedRange.frame(merging, body).orElseThrow();
    add(
        Entry.of("wide" + suffix, kernel, Tidy.tidy(after("merging", whole)), this::isExclusive),
        both(conditions, merging.multiples.stream().map(this::isMultiple).toList()),
        kernel.reducer() != null ? Merge.NONE : Elementwise.MERGE);
  }

  private void addMerged(
      List<Stmt> proved, List<Term> assumed, ToLongFunction<Expr.Host> fixed, Merge merge) {
    List<Term> divides =
        IntStream.range(0, kernel.grouped() ? 3 : 0)
            .filter(d -> merge.factor(d) > 1)
            .mapToObj(
                d ->
                    terms.isMultiple(
                        terms.leaf(Expr.Host.range(Expr.Host.Kind.GROUP, d)),
                        merge.factor(d) * merge.spacing(d)))
            .toList();
    if (kernel.reducer() != null
        || threads > 0
        || (kernel.grouped() ? !divides.stream().allMatch(launch.holds()) : kernel.indexes() == 0)
        || !launch.shared().isEmpty()
        || !collisions.before().isEmpty()
        || !Mergeable.test(proved, merge)) {
      return;
    }
    List<Term> conditions = new ArrayList<>(both(assumed, divides));
    Predicate<Term> holds = TermTable.tester(fixed);
    Prover.Proof aligned = Alignment.prove(kernel, proved, terms);
    boolean isAligned = aligned.conditions().stream().allMatch(holds);
    conditions.addAll(isAligned ? aligned.conditions() : List.of());
    // A small int tends to be a radius or a count of taps, and its loop can then be unrolled.
    Map<Expr, Expr> constants = new HashMap<>();
    for (Expr.Host host : Walk.expressions(proved, Expr.Host.class)) {
      long value =
          host.isValue() && host.type() == Primitive.INT ? fixed.applyAsLong(host) : TermTable.NONE;
      if (Merge.isConstant(value) && constants.put(host, Build.integer((int) value)) == null) {
        conditions.add(terms.eq(terms.leaf(host), terms.of(value)));
      }
    }
    var merging = new Merging(kernel, merge, host -> holds.test(isMultiple(host)));
    List<Stmt> body = Copier.copy(isAligned ? aligned.body() : proved, constants);
    Optional<List<Stmt>> whole =
        kernel.grouped()
            ? MergedGroup.frame(merging, body, zeros).map(Tidy::tidy).map(this::forCpus)
            : MergedRange.frame(merging, body);
    if (whole.isPresent()) {
      merging.multiples.forEach(host -> conditions.add(isMultiple(host)));
      Entry entry =
          Entry.of(
              "merged_" + merge,
              kernel,
              Tidy.tidy(after("merging", whole.get())),
              this::isExclusive);
      List<Term> atStart = atStart(entry);
      boolean sliced = !atStart.stream().allMatch(holds);
      add(
          sliced ? entry : entry.atBufferStarts(entry.label()),
          both(conditions, sliced ? List.of() : atStart),
          merge);
    }
  }

  private Term isMultiple(Expr.Host host) {
    return terms.isMultiple(terms.leaf(host), SharedLoads.WIDTH);
  }

  private static List<Term> both(List<Term> first, List<Term> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
