package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Tells from the form of two indexes that one item reaches the element which another has by its own
 * id, as {@code a[i - coin]}, {@code a[j]} and {@code a[i / 2]} do beside {@code a[i]}.
 */
final class Neighbours {
  /** A loop with a shorter step is taken to go from item to item. */
  private static final int LEAST_ROW = 16;

  private Neighbours() {}

  /**
   * The launches in which such a pair may meet, if {@link Dependences} cannot be sure of it.
   *
   * @param swaps whether the kernel also writes at the index of the read
   */
  static Term mayMeet(Access write, Access read, boolean swaps, Symbols symbols) {
    Terms terms = symbols.terms;
    Polynomial gap = write.index().minus(read.index());
    if (gap.equals(Polynomial.ZERO)
        || (swaps && Partners.areMutual(write, read.index()))
        || (Stream.of(write, read).anyMatch(access -> access.index().any(s -> s.followsData))
            && (gap.any(Symbol::isId) || !gap.any(s -> s.followsData)))) {
      return terms.of(0);
    }
    boolean tested = Stream.of(write, read).anyMatch(Neighbours::isTested);
    // Examples pass over stores that may change nothing.
    boolean mayStay =
        write.settles() || Objects.requireNonNull(write.stored()).any(s -> s.isChosen);
    Term when = terms.of(0);
    boolean unseen =
        tested
            || Stream.of(write, read).anyMatch(Neighbours::isInSomePhases)
            || (picksItems(write) ? swaps : mayStay)
            || Stream.of(write, read).anyMatch(Neighbours::isInStretches);
    Access joined = write.index().any(Symbol::isId) ? read.at(joined(read.index())) : read;
    for (Symbol id : write.index().symbols()) {
      if (id.isId() || isPart(id)) {
        when = terms.max(when, along(id, write, joined, swaps, unseen, symbols));
      }
    }
    boolean inPairs = picksItems(write) && !gap.restsOn(s -> s.spread == Symbol.Spread.REPEATED);
    boolean hidden = tested || gap.restsOn(Neighbours::isUnknown) || (inPairs ? swaps : mayStay);
    return hidden && !gap.isExact() && (reaches(read, write) || reaches(write, read))
        ? terms.of(1)
        : when;
  }

  /**
   * Whether it is a quotient or a remainder of an id, as the row and column of a flat range are.
   */
  private static boolean isPart(Symbol symbol) {
    return symbol.range != null
        && symbol.operation instanceof Operator operator
        && operator.isDivision()
        && symbol.operands.get(0).any(Symbol::isId);
  }

  /** The same index with {@code i} for {@code i / n * n + i % n}. */
  private static Polynomial joined(Polynomial index) {
    Polynomial result = index;
    for (Symbol column : index.symbols()) {
      for (Symbol row :
          column.operation == Operator.REMAINDER && isPart(column)
              ? index.symbols()
              : List.<Symbol>of()) {
        if (row.operation == Operator.DIVIDE && row.operands.equals(column.operands)) {
          result =
              result.with(
                  column, row.operands.get(0).minus(row.operands.get(1).times(Polynomial.of(row))));
        }
      }
    }
    return result;
  }

  /**
   * The launches in which they meet for items that differ in one id, unless tests prevent it.
   *
   * @param unseen whether examples may miss it even though no test has a period
   */
  private static Term along(
      Symbol id, Access write, Access read, boolean swaps, boolean unseen, Symbols symbols) {
    Terms terms = symbols.terms;
    Polynomial stride = write.index().strideOf(id);
    Polynomial steps = write.index().minus(read.index()).over(stride);
    Polynomial drift = steps.strideOf(id);
    Polynomial start = steps.with(id, Polynomial.ZERO);
    // With more ids or a loop, another stride is that of a pivot, whose own item stores nothing.
    boolean alone = !write.index().any(s -> s.moves() && !s.equals(id));
    if (!start.isExact()
        || !(drift.equals(Polynomial.ZERO) || (drift.isExact() && alone))
        || !leads(steps, stride, write, read)) {
      return terms.of(0);
    }
    Term distance = symbols.term(start);
    boolean oneTest =
        swaps
            || (read.guard().implies(write.guard())
                && read.guard().ranges().equals(write.guard().ranges()));
    Term apart =
        oneTest && drift.equals(Polynomial.ZERO)
            ? Partners.apart(write.guard(), id, distance, symbols)
            : null;
    if (apart == null && !unseen) {
      return terms.of(0);
    }
    Interval ours = write.guard().range(id).plus(new Interval(distance, distance), terms);
    Interval theirs =
        read.guard().range(id).times(symbols.term(Polynomial.ONE.minus(drift)), terms);
    Term same =
        terms.min(terms.eq(distance, terms.of(0)), terms.eq(symbols.term(drift), terms.of(0)));
    Term never = apart == null ? same : terms.max(same, apart);
    return terms.min(terms.eq(never, terms.of(0)), ours.meet(theirs, terms).holds(1, terms));
  }

  /** Whether a test on the id, other than a range, decides on an access or on what it stores. */
  static boolean picks(Access access) {
    Guard guard = access.guard();
    Symbol stored = access.stored() == null ? null : access.stored().asSymbol();
    return Stream.of(
            guard.tests().keySet().stream(),
            guard.ranges().keySet().stream().filter(s -> !s.isId()).map(Polynomial::of),
            Stream.ofNullable(stored)
                .filter(s -> s.operation.equals(Expr.Select.class))
                .map(s -> s.operands.get(0))
                .filter(test -> !test.any(s -> s.singlesOut)))
        .flatMap(tests -> tests)
        .anyMatch(test -> test.restsOn(Symbol::isId) && !test.restsOn(Neighbours::isUnknown));
  }

  /** Whether a test on the id may keep partners apart, as in a network that sorts. */
  private static boolean picksItems(Access access) {
    return access.guard().tests().keySet().stream().anyMatch(test -> test.any(s -> s.singlesOut))
        || access.guard().ranges().keySet().stream()
            .anyMatch(s -> s.spread == Symbol.Spread.VARYING && !s.isId());
  }

  /**
   * Whether all items along some dimension read one element for each that they store, as they do
   * the pivot's row in Floyd and Warshall's search.
   */
  static boolean isPivot(Access read, Access write) {
    Polynomial index = read.index();
    return ids(write).anyMatch(id -> index.strideOf(id).equals(Polynomial.ZERO))
        && !index.any(s -> s.moves() && !write.index().any(s::equals));
  }

  /** Whether a loop moves it over a stretch that is taken to be the item's own. */
  static boolean walks(Polynomial index) {
    return !index.any(s -> s.followsData)
        && index.any(
            s -> s.spread == Symbol.Spread.VARYING && s.operands.isEmpty() && !s.followsId);
  }

  private static Stream<Symbol> ids(Access access) {
    return access.index().symbols().stream().filter(Symbol::isId);
  }

  /**
   * Whether an access goes some way from an item's own place to that of another. A factor that the
   * host knows is taken for the length of a row, which leads past all items.
   */
  private static boolean reaches(Access access, Access own) {
    Polynomial gap = own.index().minus(access.index());
    return ids(own)
        .map(own.index()::strideOf)
        .anyMatch(
            stride -> {
              Polynomial steps = gap.over(stride);
              return !steps.equals(Polynomial.ZERO)
                  && !steps.any(s -> s.exact || s.isRowPitch())
                  && (!isUnit(stride)
                      || !(own.index().any(Neighbours::movesInLoop) || walksColumn(steps)))
                  && leads(steps, stride, own, access);
            });
  }

  /** Whether some steps close the gap, or leave a rest that another id or a loop may close. */
  private static boolean leads(Polynomial steps, Polynomial stride, Access a, Access b) {
    Polynomial left = a.index().minus(b.index()).minus(steps.times(stride));
    // An index that a loop carries along may well have begun in the item's own row.
    boolean mayBeOwn =
        steps.any(Symbol::isId)
            && !steps.any(Neighbours::movesInLoop)
            && left.any(s -> s.spread == Symbol.Spread.VARYING && !s.isId());
    return left.equals(Polynomial.ZERO)
        || (!mayBeOwn
            && Stream.of(a.index(), b.index())
                .map(index -> index.minus(index.over(stride).times(stride)))
                .anyMatch(rest -> rest.spread() != Symbol.Spread.FIXED));
  }

  /** As in {@code a[64 * k + i]}. */
  private static boolean walksColumn(Polynomial steps) {
    return steps.coefficients().entrySet().stream()
        .anyMatch(
            part ->
                Math.abs(part.getValue()) >= LEAST_ROW
                    && part.getKey().stream().anyMatch(Neighbours::movesInLoop));
  }

  /** Whether a stride is long enough to be that of a row. */
  static boolean isRow(Polynomial stride) {
    return !stride.isConstant() || Math.abs(stride.constant()) >= LEAST_ROW;
  }

  private static boolean isUnit(Polynomial stride) {
    return stride.isConstant() && Math.abs(stride.constant()) == 1;
  }

  private static boolean movesInLoop(Symbol symbol) {
    return symbol.moves() && !symbol.isId();
  }

  /** Whether it stands under a test that {@link Examples} cannot work out. */
  private static boolean isTested(Access access) {
    return access.guard().path().stream()
        .anyMatch(test -> test.equals(Polynomial.ZERO) || test.restsOn(s -> !Examples.knows(s)));
  }

  /**
   * Whether tests let stretches of items through, where no example need lie. An equation picks
   * every other item or so, which an example shows.
   */
  private static boolean isInStretches(Access access) {
    return picksItems(access)
        && access.guard().path().stream()
            .noneMatch(
                test ->
                    test.restsOn(
                        s ->
                            s.spread == Symbol.Spread.VARYING
                                && (s.operation == Operator.EQUAL
                                    || s.operation == Operator.NOT_EQUAL)));
  }

  /** As under {@code i % 7 == 3 || i % 7 == 4}, which no example need pass. */
  private static boolean isInSomePhases(Access access) {
    return access.guard().tests().keySet().stream()
        .anyMatch(test -> test.restsOn(Symbol::isId) && !test.any(s -> s.singlesOut));
  }

  /** Whether it comes from memory, or from a loop that is not counted. */
  private static boolean isUnknown(Symbol symbol) {
    return symbol.isElement()
        || (symbol.spread == Symbol.Spread.VARYING && symbol.operands.isEmpty() && !symbol.isId());
  }
}
