package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the stores that lead to one fixed point in any order: what one item stores may invite the
 * store of another, as in a flood fill, but never prevents it, as in a greedy choice.
 */
final class Relaxations {
  /** A test, and the outcome that leads to a store. */
  private record Need(Polynomial test, boolean outcome) {}

  private final UsedReads uses;
  private final List<Access> writes;

  /** The stores to other memories. */
  private final List<Access> others;

  private final boolean strays;
  private final boolean signalled;

  /** The same, or with a frontier, which counts only in a graph. */
  private final boolean repeated;

  /** The operands and the tests of the atomics, and of the returns with a value. */
  private final List<Polynomial> results = new ArrayList<>();

  /** The tests under which a boolean variable is set, with what it is set to. */
  private final List<Need> findings = new ArrayList<>();

  /** The tests that must fail throughout a loop, because they leave past the stores after it. */
  private final List<Need> exits = new ArrayList<>();

  /** The writes are those of one memory. */
  Relaxations(Accesses accesses, UsedReads uses, List<Access> writes) {
    this.uses = uses;
    this.writes = writes;
    Memory memory = writes.get(0).memory();
    others =
        accesses.all.stream()
            .filter(a -> a.stored() != null && !a.memory().equals(memory))
            .toList();
    var signals = new ChangeSignals(accesses.plain, memory);
    strays = signals.haveStrays();
    signalled = !strays && signals.exist();
    repeated = signalled || (!strays && signals.markFrontier());
    accesses.guards.forEach(
        (statement, guard) -> {
          if ((statement instanceof Stmt.Atomic || statement instanceof Stmt.Return)
              && !statement.expressions().isEmpty()) {
            results.addAll(guard.tests().keySet());
            statement
                .expressions()
                .forEach(e -> results.add(accesses.values.getOrDefault(e, Polynomial.ZERO)));
          }
        });
    findExits(accesses, memory);
    for (Stmt.If branch : Walk.statements(accesses.body, Stmt.If.class)) {
      Polynomial test = accesses.values.getOrDefault(branch.test(), Polynomial.ZERO);
      for (Stmt.Assign assign : Walk.statements(branch.then(), Stmt.Assign.class)) {
        if (assign.value() instanceof Expr.Literal set && set.type() == Primitive.BOOLEAN) {
          findings.add(new Need(test, set.value().bits() != 0));
        }
      }
    }
  }

  private void findExits(Accesses accesses, Memory memory) {
    Set<Label> past = new HashSet<>();
    for (Stmt.Block block : Walk.statements(accesses.body, Stmt.Block.class)) {
      if (Walk.written(block.body()).contains(memory)) {
        past.add(block.label());
      }
    }
    for (Stmt.Loop loop : Walk.statements(accesses.body, Stmt.Loop.class)) {
      List<Stmt> search = Walk.written(List.of(loop)).contains(memory) ? List.of() : loop.body();
      for (Stmt.If branch : Walk.statements(search, Stmt.If.class)) {
        if (Walk.has(branch.then(), Stmt.Return.class)
            || Walk.statements(branch.then(), Stmt.Break.class).stream()
                .anyMatch(exit -> past.contains(exit.label()))) {
          exits.add(new Need(accesses.values.getOrDefault(branch.test(), Polynomial.ZERO), false));
        }
      }
    }
  }

  /** Whether two stores put the same number there, or both move it as a repeated search does. */
  boolean agree(Access one, Access other) {
    return (asFlag(one).isFlag() && Objects.equals(asFlag(one).stored(), asFlag(other).stored()))
        || (repeated
            && uses.movesOneWay(one)
            && uses.movesOneWay(other)
            && Trends.direction(one) * Trends.direction(other) >= 0
            && !(one.settles() && other.settles() && family(one) != family(other)));
  }

  private static @Nullable Family family(Access update) {
    return Objects.requireNonNull(update.update()).family();
  }

  boolean haveStrays() {
    return strays;
  }

  boolean areRepeated() {
    return repeated;
  }

  /**
   * Whether a later launch makes up for a store that another overwrote: all move one way and are
   * reported, and nothing else records who stored.
   */
  boolean mayLoseStores() {
    return repeated
        && writes.stream().allMatch(uses::movesOneWay)
        && writes.stream().allMatch(write -> write.update() != null || Trends.direction(write) != 0)
        && writes.stream().map(Trends::direction).filter(d -> d != 0).distinct().count() == 1
        && others.stream().allMatch(Access::isFlag);
  }

  /** Whether it does not matter who came first, if an index from data makes the two meet. */
  boolean allowsThroughData(Access write, Access read) {
    return (!write.isFlag()
            && repeated
            && (write.settles() || !uses.isUsed(read))
            && converges(write, read))
        || allowsFlag(asFlag(write), read);
  }

  private boolean allowsFlag(Access write, Access read) {
    if (!write.isFlag() || uses.isUsed(read) || prevents(write, read)) {
      return false;
    }
    List<Need> own = needs(read);
    List<Need> elsewhere = resting(others.stream().flatMap(this::needsOf), read);
    boolean testsOwnStore = writes.stream().anyMatch(other -> other.index().equals(read.index()));
    // A repeat makes up for a read that came too early only if that read leads to these stores.
    return (isWave(write) && isDeaf(read, write))
        || (repeated
            && !own.isEmpty()
            && converges(write, read)
            && onlyInvites(write, read, elsewhere))
        || (repeated && own.isEmpty() && testsOwnStore && (isWave(write) || elsewhere.isEmpty()))
        || (own.size() + elsewhere.size() > 0
            && Stream.concat(own.stream(), elsewhere.stream())
                .allMatch(need -> failsEitherWay(need, write, read)));
  }

  /** Whether a flag helps those stores to other memories that have tests of their own. */
  private boolean onlyInvites(Access write, Access read, List<Need> elsewhere) {
    var after = new Holding(read, Objects.requireNonNull(write.stored()), true);
    List<Need> shared = writes.stream().flatMap(this::needsOf).toList();
    return elsewhere.stream()
        .allMatch(need -> after.gives(need.test, need.outcome) || shared.contains(need));
  }

  /** An update that leaves its element or puts one number there is as good as a store of that. */
  private static Access asFlag(Access write) {
    Polynomial value = Objects.requireNonNull(write.stored());
    Symbol made = value.asSymbol();
    if (made != null && (made.operation.equals(Expr.Select.class) || Trends.bound(made) != 0)) {
      List<Polynomial> choices =
          made.operands.subList(made.operands.size() - 2, made.operands.size());
      int old = write.isOld(choices.get(0)) ? 0 : 1;
      if (write.isOld(choices.get(old))) {
        return asFlag(write.storing(choices.get(1 - old)));
      }
    }
    return write.storing(value);
  }

  /** Whether it does not matter who came first, if the items' own numbers make the two meet. */
  boolean allowsBeside(Access write, Access read) {
    boolean needsNoReport =
        write.isFlag() ? isWave(write) && isDeaf(read, write) : Neighbours.isPivot(read, write);
    return !uses.isUsed(read)
        && (sieves(write, read) || ((signalled || needsNoReport) && converges(write, read)));
  }

  /** What an item strikes out in a sieve, the one that struck out the item does too. */
  private boolean sieves(Access write, Access read) {
    Polynomial number = read.index();
    boolean multiples =
        write.index().any(s -> s.step != null && s.step.symbols().equals(number.symbols()))
            || (Neighbours.walks(write.index())
                && write.index().over(number).times(number).equals(write.index()));
    return write.isFlag()
        && multiples
        && !signalled
        && !showsWhoWasFirst(read)
        && prevents(write, read);
  }

  /**
   * Whether the test of a flag leads to more than stores that any item may make: those of one
   * value, at one place or at the flag's own index.
   */
  boolean showsWhoWasFirst(Access flag) {
    Stream<Polynomial> shown =
        others.stream()
            .filter(
                other ->
                    other.update() != null
                        || (!other.isFlag() && !(repeated && other.level() != null))
                        || (other.index().spread() == Symbol.Spread.VARYING
                            && (Owners.keys(flag).isEmpty()
                                || !Owners.keys(other).equals(Owners.keys(flag)))))
            .flatMap(
                other ->
                    Stream.concat(
                        other.guard().tests().keySet().stream(),
                        Stream.ofNullable(other.stored())));
    return strays || Stream.concat(shown, results.stream()).anyMatch(flag::restsOnOld);
  }

  /** Whether repeated launches end alike, whether or not a read sees what a store put there. */
  private boolean converges(Access write, Access read) {
    List<Need> needs = needs(read);
    if (!write.isFlag()) {
      return uses.movesOneWay(write)
          && writes.stream()
              .noneMatch(other -> Trends.direction(other) * Trends.direction(write) < 0)
          && needs.stream().noneMatch(Relaxations::isTie)
          && Trends.follows(write.replacement(), read)
          && needs.stream().allMatch(need -> Trends.follows(need.test, read))
          && write.guard().ranges().keySet().stream()
              .noneMatch(tested -> read.restsOnOld(Polynomial.of(tested)));
    }
    var after = new Holding(read, Objects.requireNonNull(write.stored()), true);
    // A flag that is also taken away moves on, and need not come to rest.
    boolean moves =
        writes.stream()
            .anyMatch(
                other ->
                    !other.index().equals(write.index())
                        && !Objects.equals(other.stored(), write.stored()));
    return isInSight(read)
        && (isWave(write) || !moves)
        && needs.stream()
            .allMatch(need -> after.gives(need.test, need.outcome) || failed(need, write, read));
  }

  /** Whether a store is sure to turn a test of the read against another store. */
  private boolean prevents(Access write, Access read) {
    var after = new Holding(read, Objects.requireNonNull(write.stored()), false);
    return needs(read).stream()
        .anyMatch(need -> after.gives(need.test, !need.outcome) && !failed(need, write, read));
  }

  /** As in {@code d[i] = level + 1}, which stores another number than the items look for. */
  private static boolean isWave(Access write) {
    return write.isFlag() && Objects.requireNonNull(write.stored()).any(s -> s.exact);
  }

  /** Whether a read that leads to stores looks only for the number of another wave. */
  private boolean isDeaf(Access read, Access wave) {
    List<Need> needs = needs(read);
    Predicate<Symbol> hears =
        test ->
            test.operands.stream().anyMatch(read::isOld)
                && (UsedReads.orders(test.operator())
                    || test.operands.stream()
                        .noneMatch(
                            side ->
                                side.spread() == Symbol.Spread.FIXED
                                    && side.any(s -> s.exact)
                                    && !side.equals(wave.stored())));
    return isInSight(read)
        && writes.stream().allMatch(Relaxations::looksFirst)
        && needs.stream()
            .allMatch(need -> !need.test.restsOn(hears) || failsEitherWay(need, wave, read));
  }

  private boolean isInSight(Access read) {
    return writes.stream().flatMap(this::needsOf).anyMatch(need -> read.restsOnOld(need.test));
  }

  /** A store that asks nothing about its node could replace the number that others look for. */
  private static boolean looksFirst(Access write) {
    Predicate<Symbol> isOfNode =
        s -> s.isElement() && Accesses.isElement(Polynomial.of(s), s.memory(), write.index());
    return write.update() != null
        || write.guard().tests().keySet().stream().anyMatch(test -> test.restsOn(isOfNode));
  }

  /** The launches in which an unreported wave stores the very number that a read looks for. */
  Term hearsItself(Access read, Access wave, Symbols symbols) {
    Terms terms = symbols.terms;
    Polynomial stored = Objects.requireNonNull(wave.stored());
    Term any = terms.of(0);
    for (Need need :
        repeated || !isWave(wave) || !stored.isExact() ? List.<Need>of() : needs(read)) {
      Symbol test = need.test.asSymbol();
      if (test != null && test.operands.stream().anyMatch(read::isOld)) {
        for (Polynomial side : test.operands) {
          if (side.isExact() && !side.minus(stored).isConstant()) {
            any = terms.max(any, terms.eq(symbols.term(side), symbols.term(stored)));
          }
        }
      }
    }
    return any;
  }

  /** What the stores to other elements need of the one that is read. */
  private List<Need> needs(Access read) {
    return resting(
        writes.stream()
            .filter(write -> !write.index().equals(read.index()))
            .flatMap(write -> Stream.concat(needsOf(write), exits.stream())),
        read);
  }

  private static List<Need> resting(Stream<Need> needs, Access read) {
    return needs.filter(need -> read.restsOnOld(need.test)).toList();
  }

  /** A variable that a loop has set stands for the tests under which it did. */
  private Stream<Need> needsOf(Access write) {
    return write.guard().tests().entrySet().stream()
        .flatMap(
            known -> {
              Symbol top = known.getKey().asSymbol();
              boolean inverted = top != null && top.operation.equals(Expr.Invert.class);
              Symbol tested = top != null && inverted ? top.operands.get(0).asSymbol() : top;
              boolean wanted = known.getValue() != inverted;
              return tested != null && tested.operation.getClass() == Object.class
                  ? findings.stream().map(set -> new Need(set.test, set.outcome == wanted))
                  : Stream.of(new Need(known.getKey(), known.getValue()));
            });
  }

  private static boolean failsEitherWay(Need need, Access write, Access read) {
    var after = new Holding(read, Objects.requireNonNull(write.stored()), false);
    return failed(need, write, read) && after.gives(need.test, !need.outcome);
  }

  /** Whether the value that a store replaces had failed a test already. */
  private static boolean failed(Need need, Access write, Access read) {
    for (var known : write.guard().tests().entrySet()) {
      Symbol top = known.getKey().asSymbol();
      if (top != null
          && top.operator() == (known.getValue() ? Operator.EQUAL : Operator.NOT_EQUAL)
          && write.isOld(top.operands.get(0))
          && new Holding(read, top.operands.get(1), false).gives(need.test, !need.outcome)) {
        return true;
      }
    }
    return false;
  }

  /** As in {@code x[i] == x[i - 1]}, which a move in either direction ends. */
  private static boolean isTie(Need need) {
    Symbol top = need.test.asSymbol();
    return top != null
        && top.operator() == (need.outcome ? Operator.EQUAL : Operator.NOT_EQUAL)
        && top.operands.stream().allMatch(side -> side.spread() == Symbol.Spread.VARYING);
  }
}
