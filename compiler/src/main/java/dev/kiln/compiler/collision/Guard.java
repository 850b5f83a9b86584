package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the items that reach a statement.
 *
 * @param ranges the symbols that tests have narrowed
 * @param reached the tests on the way that the host can work out
 * @param tests the outcomes of the others
 * @param path an item gets there if all of these are 1
 */
record Guard(
    Map<Symbol, Interval> ranges,
    Term reached,
    Doubt doubt,
    Map<Polynomial, Boolean> tests,
    List<Polynomial> path) {
  /** Further than any int. */
  private static final long FAR = 1L << 33;

  private static final int LONGEST_PATH = 16;

  /** How many of the items in the ranges get there. */
  enum Doubt {
    ALL,
    /** Those whose data pass a test. */
    SOME,
    /** There may be a reason why it is never more than one. */
    PERHAPS_ONE
  }

  Interval range(Symbol symbol) {
    return ranges.getOrDefault(symbol, Objects.requireNonNull(symbol.range));
  }

  Guard with(Doubt more) {
    return more.compareTo(doubt) > 0 ? new Guard(ranges, reached, more, tests, path) : this;
  }

  Guard with(Symbol symbol, Interval range) {
    Map<Symbol, Interval> narrowed = new LinkedHashMap<>(ranges);
    narrowed.put(symbol, range);
    return new Guard(narrowed, reached, doubt, tests, path);
  }

  /** The condition that some item gets there, as far as the host can tell. */
  Term isReached(Terms terms) {
    return ranges.values().stream().map(range -> range.holds(1, terms)).reduce(reached, terms::min);
  }

  /** The guard of the code that runs if a test has an outcome. */
  Guard learn(Polynomial test, boolean outcome, Symbols symbols) {
    return narrow(test, outcome, symbols).onlyIf(outcome ? test : Polynomial.ONE.minus(test));
  }

  /** The same for a test that fails the launch unless it lets every item through. */
  Guard require(Polynomial test, boolean outcome, Symbols symbols) {
    Guard narrowed = narrow(test, outcome, symbols);
    return new Guard(narrowed.ranges, narrowed.reached, doubt, tests, path);
  }

  /** With one more step on its path. After a zero, no item is known to get there. */
  Guard onlyIf(Polynomial test) {
    if (path.contains(Polynomial.ZERO)) {
      return this;
    }
    List<Polynomial> longer =
        path.size() < LONGEST_PATH && !test.any(s -> s.followsData)
            ? Stream.concat(path.stream(), Stream.of(test)).toList()
            : List.of(Polynomial.ZERO);
    return new Guard(ranges, reached, doubt, tests, longer);
  }

  private Guard narrow(Polynomial test, boolean outcome, Symbols symbols) {
    Terms terms = symbols.terms;
    Symbol symbol = test.asSymbol();
    if (test.isExact()) {
      return and(terms.eq(symbols.term(test), terms.of(outcome ? 1 : 0)), terms);
    } else if (symbol != null && symbol.operation.equals(Expr.Invert.class)) {
      return narrow(symbol.operands.get(0), !outcome, symbols);
    } else if (symbol != null && symbol.operation instanceof Operator operator) {
      Polynomial left = symbol.operands.get(0);
      Polynomial right = symbol.operands.get(1);
      if (operator == (outcome ? Operator.AND_THEN : Operator.OR_ELSE)) {
        return narrow(left, outcome, symbols).narrow(right, outcome, symbols);
      }
      Guard narrowed =
          operator.isComparison()
              ? compare(outcome ? operator : operator.opposite(), left, right, symbols)
              : null;
      if (narrowed != null) {
        Doubt ofParts = doubt(test);
        return left.minus(right).any(s -> !s.exact && !s.isId())
            ? narrowed.with(ofParts)
            : narrowed;
      }
    }
    Map<Polynomial, Boolean> more = new HashMap<>(tests);
    more.put(test, outcome);
    return new Guard(ranges, reached, doubt, more, path).with(doubt(test));
  }

  /** Whether data that lead an item here lead it to another place too. */
  boolean implies(Guard other) {
    return tests.entrySet().containsAll(other.tests.entrySet());
  }

  /** What an unknown test leaves. One that is the same for all items may shut them all out. */
  static Doubt doubt(Polynomial test) {
    return test.any(s -> s.singlesOut) || test.spread() != Symbol.Spread.VARYING
        ? Doubt.PERHAPS_ONE
        : Doubt.SOME;
  }

  private Guard and(Term test, Terms terms) {
    return new Guard(ranges, terms.min(reached, test), doubt, tests, path);
  }

  /** Null unless it compares one symbol that has a range with what the host knows. */
  private @Nullable Guard compare(Operator operator, Polynomial a, Polynomial b, Symbols symbols) {
    Terms terms = symbols.terms;
    Polynomial difference = a.minus(b);
    Polynomial moving = difference.where(product -> product.stream().anyMatch(s -> !s.exact));
    Term limit = symbols.term(moving.minus(difference));
    Symbol symbol = moving.asSymbol();
    if (moving.equals(Polynomial.ZERO)) {
      Interval passing = passing(operator, new Interval(terms.of(0), terms.of(0)), limit, terms);
      return and(passing.holds(1, terms), terms);
    } else if (symbol == null) {
      return moving.times(Polynomial.of(-1)).asSymbol() == null
          ? null
          : compare(mirrored(operator), b, a, symbols);
    } else if (symbol.range == null) {
      return null;
    }
    Interval before = range(symbol);
    Interval passing = passing(operator, before, limit, terms);
    Term fits = terms.min(symbols.fits(a), symbols.fits(b));
    if (fits.alwaysHolds()) {
      return operator == Operator.EQUAL
          ? with(symbol, new Interval(limit, limit)).and(passing.holds(1, terms), terms)
          : with(symbol, passing);
    }
    // The test says nothing in a launch where one of its sides wraps.
    Term slack = terms.mul(terms.eq(fits, terms.of(0)), terms.of(FAR));
    var loose = new Interval(terms.sub(passing.low(), slack), terms.add(passing.high(), slack));
    return with(symbol, before.meet(loose, terms));
  }

  /** The part of a range that passes a comparison with a limit. */
  private static Interval passing(Operator operator, Interval range, Term limit, Terms terms) {
    Term low = range.low();
    Term high = range.high();
    return switch (operator) {
      case LESS -> new Interval(low, terms.min(high, terms.add(limit, terms.of(-1))));
      case LESS_EQUAL -> new Interval(low, terms.min(high, limit));
      case GREATER -> new Interval(terms.max(low, terms.add(limit, terms.of(1))), high);
      case GREATER_EQUAL -> new Interval(terms.max(low, limit), high);
      case EQUAL -> range.meet(new Interval(limit, limit), terms);
      default ->
          new Interval(
              terms.add(low, terms.eq(low, limit)), terms.sub(high, terms.eq(high, limit)));
    };
  }

  private static Operator mirrored(Operator comparison) {
    return switch (comparison) {
      case LESS -> Operator.GREATER;
      case LESS_EQUAL -> Operator.GREATER_EQUAL;
      case GREATER -> Operator.LESS;
      case GREATER_EQUAL -> Operator.LESS_EQUAL;
      default -> comparison;
    };
  }
}
