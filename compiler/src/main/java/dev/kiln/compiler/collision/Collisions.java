package dev.kiln.compiler.collision;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.prove.KnownLaunch;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The forms of a kernel in which no update is lost, and the launches in which none would do. */
public final class Collisions {
  /** Below the numbers of the other memories that the compiler makes up. */
  private static final int FIRST_TOTAL = Integer.MIN_VALUE;

  private final Kernel kernel;
  private final Set<Integer> dimensions;
  private final Accesses accesses;
  private final Terms terms;
  private final Map<Memory, List<Access>> updates;
  private final Map<Memory, Term> owned = new LinkedHashMap<>();
  private final Set<Memory> atomics = new HashSet<>();
  private final List<Stmt> before = new ArrayList<>();
  private final List<Stmt> after = new ArrayList<>();
  private final Kernel fast;
  private final KnownLaunch launch;
  private final Owners owners;

  public Collisions(Kernel kernel, Terms terms, KnownLaunch launch) {
    this.kernel = kernel;
    this.terms = terms;
    this.launch = launch;
    dimensions = dimensions(kernel);
    accesses = Accesses.of(kernel, terms, this::isExclusive);
    updates = updates(accesses);
    // Every plan must have the same sites.
    owners =
        new Owners(
            launch.shared().isEmpty() ? accesses : Accesses.of(kernel, terms, memory -> true),
            dimensions,
            launch.shared());
    Walk.statements(kernel.body(), Stmt.Atomic.class)
        .forEach(atomic -> atomics.add(atomic.memory()));
    updates.forEach(
        (memory, all) ->
            owned.put(
                memory,
                atomics.contains(memory)
                    ? terms.of(0)
                    : Ownership.of(all, accesses.symbols, dimensions)));
    fast =
        rewrite(
            accesses,
            memory -> !isAssumed(owned(memory)) || mayRepeat(memory, this::isExclusive),
            this::quickly);
  }

  /** Whether a private memory is a total, which outlives a work-item that faults. */
  public static boolean isTotal(Memory memory) {
    return memory.number() < FIRST_TOTAL / 2;
  }

  /**
   * The dependences for which the build refuses a kernel. Each is within a memory that it reads and
   * writes.
   */
  public static List<Finding> check(Kernel kernel) {
    if (Collections.disjoint(Walk.read(kernel.body()), Walk.written(kernel.body()))) {
      return List.of();
    }
    return Dependences.find(
            Accesses.of(kernel, new Terms(), memory -> true), dimensions(kernel), false)
        .stream()
        .filter(Dependence::always)
        .map(Dependence::finding)
        .limit(1)
        .toList();
  }

  public Hazards hazards() {
    Stream<Hazards.Updated> updated =
        updates.keySet().stream()
            .filter(this::mayCollide)
            .map(
                memory ->
                    new Hazards.Updated(
                        memory.isBuffer() ? memory.input() : -1,
                        merging(memory).orElse(null),
                        owned(memory)));
    Stream<Hazards.Updated> changed =
        owners.changed().entrySet().stream()
            .map(e -> new Hazards.Updated(e.getKey().input(), null, e.getValue()));
    Stream<Hazards.Updated> doubted =
        owners.doubts().entrySet().stream()
            .filter(e -> !e.getValue().likely().alwaysHolds())
            .map(e -> new Hazards.Updated(e.getKey().input(), null, e.getValue().likely()));
    Map<Integer, Term> apart = new LinkedHashMap<>();
    owners
        .doubts()
        .forEach(
            (memory, doubt) -> {
              if (!doubt.reads().isEmpty()) {
                apart.put(memory.input(), doubt.proved());
              }
            });
    return new Hazards(
        Stream.of(updated, changed, doubted).flatMap(all -> all).toList(),
        Dependences.find(accesses, dimensions, true),
        apart);
  }

  /** One of its {@link #safe} forms, in which items mark the elements that need {@link Owners}. */
  public Kernel withOwners(Kernel form) {
    return owners.apply(form, Term::alwaysHolds, false);
  }

  /**
   * The kernel's sites, and those at which its forms check {@link Owners} and {@link TileMarks}.
   */
  public List<Site> sites() {
    return TileMarks.withSites(kernel, owners.sites());
  }

  /**
   * The kernel for the known launch under the {@link #conditions}. It must run between {@link
   * #before} and {@link #after}, which any number of items may share.
   */
  public Kernel fast() {
    return TileMarks.apply(owners.apply(fast, this::isAssumed, launch.sampled()), launch);
  }

  public List<Term> conditions() {
    return Stream.concat(owned.values().stream(), owners.changed().values().stream())
        .filter(term -> isAssumed(term) && !term.alwaysHolds())
        .toList();
  }

  /** Starts the private totals of the elements that all items update. */
  public List<Stmt> before() {
    return before;
  }

  /** Adds those totals to their elements. */
  public List<Stmt> after() {
    return after;
  }

  /**
   * Forms of the kernel that need no conditions. The last suits any launch. One before it, for
   * launches that reach no written array twice, has updates that another array's writes would hide.
   */
  public List<Kernel> safe() {
    if (updates.keySet().stream().noneMatch(this::mayCollide)) {
      return List.of(kernel);
    }
    Accesses aliased = Accesses.of(kernel, terms, memory -> false);
    return (unsafe(aliased) > unsafe(accesses) ? Stream.of(accesses, aliased) : Stream.of(aliased))
        .map(found -> rewrite(found, this::mayCollide, access -> update(access).atomically()))
        .toList();
  }

  /** How many plain accesses are left where updates may meet. */
  private long unsafe(Accesses found) {
    return found.all.stream()
        .filter(access -> access.update() == null && !owned(access.memory()).alwaysHolds())
        .count();
  }

  private boolean isExclusive(Memory memory) {
    return !launch.shared().contains(memory.input());
  }

  private boolean isAssumed(Term condition) {
    return condition.mayHold() && launch.holds().test(condition);
  }

  private Term owned(Memory memory) {
    return owned.getOrDefault(memory, terms.of(1));
  }

  private boolean mayCollide(Memory memory) {
    return !owned(memory).alwaysHolds() || mayRepeat(memory, m -> false);
  }

  /** A matrix can hold one row twice, and two arguments can be one array. */
  private boolean mayRepeat(Memory memory, Predicate<Memory> exclusive) {
    return memory.isBuffer()
        && !exclusive.test(memory)
        && (!kernel.isFlatBuffer(memory)
            || kernel.isColumn(memory)
            || Stream.concat(updates.keySet().stream(), atomics.stream())
                .anyMatch(
                    m ->
                        m.isBuffer()
                            && !exclusive.test(m)
                            && !m.equals(memory)
                            && m.element().equals(memory.element())));
  }

  /** The family of a memory's updates, if there is one and nothing else touches the memory. */
  private Optional<Family> merging(Memory memory) {
    Set<Family> families = new HashSet<>();
    for (Access access : accesses.all) {
      if (access.memory().equals(memory)) {
        if (access.update() == null
            || !access.update().merges(access.index().spread() == Symbol.Spread.FIXED)) {
          return Optional.empty();
        }
        families.add(Objects.requireNonNull(access.update().family()));
      }
    }
    return families.stream()
        .findFirst()
        .filter(unused -> families.size() == 1 && !atomics.contains(memory));
  }

  /** An element that all items update would serialise them, so they update private totals. */
  private List<Stmt> quickly(Access access) {
    Update update = update(access);
    if (kernel.grouped()
        || TileStep.isIn(kernel.body())
        || kernel.reducer() != null
        || !isExclusive(access.memory())
        || access.index().spread() != Symbol.Spread.FIXED
        || merging(access.memory()).isEmpty()) {
      return update.atomically();
    }
    Step step = update.steps().get(0);
    Expr total = start(access.memory().name() + "_total", step.identity());
    Expr at = start(access.memory().name() + "_at", Build.integer(-1));
    after.add(
        new Stmt.If(
            Build.binary(Operator.GREATER_EQUAL, at, Build.ZERO),
            step.by(total, at).atomically(),
            List.of()));
    return List.of(set(at, step.index()), set(total, step.applyTo(total)));
  }

  /** A total is memory, because a variable that the body never reads would be dropped. */
  private Expr start(String name, Expr value) {
    var memory =
        new Memory(
            FIRST_TOTAL + before.size(),
            name,
            value.type(),
            Memory.Space.PRIVATE,
            -1,
            List.of(Build.ONE));
    Expr total = Build.load(memory, Build.ZERO);
    before.add(set(total, value));
    return total;
  }

  private static Stmt set(Expr total, Expr value) {
    return Build.store(((Expr.Load) total).memory(), Build.ZERO, value);
  }

  private Kernel rewrite(
      Accesses found, Predicate<Memory> collides, Function<Access, List<Stmt>> lowering) {
    IdentityHashMap<Stmt, List<Stmt>> replacements = new IdentityHashMap<>();
    for (Access access : found.all) {
      Update update = access.update();
      if (update != null && collides.test(access.memory())) {
        replacements.putAll(update.preludes());
        replacements.merge(update.statement(), lowering.apply(access), (a, b) -> Walk.concat(a, b));
      }
    }
    return replacements.isEmpty()
        ? kernel
        : kernel.with(Tidy.tidy(replace(found.body, replacements)));
  }

  private static List<Stmt> replace(
      List<Stmt> body, IdentityHashMap<Stmt, List<Stmt>> replacements) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      List<Stmt> others = replacements.get(statement);
      result.addAll(
          others != null
              ? others
              : List.of(statement.map(e -> e, nested -> replace(nested, replacements))));
    }
    return result;
  }

  private static Update update(Access access) {
    return Objects.requireNonNull(access.update());
  }

  private static Map<Memory, List<Access>> updates(Accesses accesses) {
    return accesses.all.stream()
        .filter(access -> access.update() != null)
        .collect(Collectors.groupingBy(Access::memory, LinkedHashMap::new, Collectors.toList()));
  }

  private static Set<Integer> dimensions(Kernel kernel) {
    return Walk.expressions(kernel.body(), Expr.Id.class).stream()
        .map(Expr.Id::dimension)
        .collect(Collectors.toSet());
  }
}
