package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the values of one kernel, so that equal operations on equal values give equal results. */
final class Symbols {
  private static final int MOST_PRODUCTS = 12;
  private static final int MOST_FACTORS = 5;

  final Kernel kernel;
  final Terms terms;
  private final Map<List<Object>, Symbol> known = new HashMap<>();

  Symbols(Kernel kernel, Terms terms) {
    this.kernel = kernel;
    this.terms = terms;
  }

  /** The result of an operation. It spreads at least as far as its operands do. */
  Symbol of(Object operation, List<Polynomial> operands, Symbol.Spread least) {
    return known.computeIfAbsent(
        List.of(operation, operands),
        unused -> {
          Symbol.Spread spread = least;
          for (Polynomial operand : operands) {
            spread = Collections.max(List.of(spread, operand.spread()));
          }
          var symbol = new Symbol(known.size(), spread, operation, operands);
          symbol.singlesOut = operands.stream().anyMatch(p -> p.any(s -> s.singlesOut));
          symbol.followsData = operands.stream().anyMatch(p -> p.any(s -> s.followsData));
          symbol.isChosen =
              operation.equals(Expr.Select.class)
                  || operands.stream().anyMatch(p -> p.any(s -> s.isChosen));
          return symbol;
        });
  }

  Polynomial of(Object operation, List<Polynomial> operands) {
    return Polynomial.of(of(operation, operands, Symbol.Spread.FIXED));
  }

  /** A value that equals no other. */
  Symbol fresh(Symbol.Spread spread, Polynomial... sources) {
    return of(new Object(), List.of(sources), spread);
  }

  /** Any lane of a vector. */
  Polynomial lane(int lanes) {
    Symbol lane = fresh(Symbol.Spread.REPEATED);
    lane.range = new Interval(terms.of(0), terms.of(lanes - 1L));
    return Polynomial.of(lane);
  }

  Polynomial host(Expr.Host host) {
    return host.type() instanceof Primitive type && (type.fitsInt() || type == Primitive.BOOLEAN)
        ? exact(host, List.of(), terms.leaf(host), terms.of(1))
        : of(host, List.of());
  }

  Polynomial id(Expr.Id.Kind kind, int d) {
    List<Integer> required = kernel.group();
    Polynomial size = host(Expr.Host.range(Expr.Host.Kind.SIZE, d));
    Polynomial group =
        required.isEmpty()
            ? host(Expr.Host.range(Expr.Host.Kind.GROUP, d))
            : Polynomial.of(d < required.size() ? required.get(d) : 1);
    Term groups = terms.div(term(size), term(group));
    var id = new Expr.Id(kind, d);
    return switch (kind) {
      case GLOBAL_ID -> id(id, term(origin(d)), terms.leaf(Expr.Host.range(Expr.Host.Kind.END, d)));
      case LOCAL_ID -> id(id, terms.of(0), term(group));
      case GROUP_ID -> id(id, terms.of(0), groups);
      case GLOBAL_SIZE -> size;
      case LOCAL_SIZE -> group;
      case NUM_GROUPS -> exact(id, List.of(), groups, terms.of(1));
    };
  }

  Symbol idSymbol(Expr.Id.Kind kind, int dimension) {
    return Objects.requireNonNull(id(kind, dimension).asSymbol());
  }

  Polynomial origin(int dimension) {
    return host(Expr.Host.range(Expr.Host.Kind.ORIGIN, dimension));
  }

  /** The dimensions that a launch may have. */
  int rank() {
    return kernel.indexes() > 0
        ? kernel.indexes()
        : kernel.group().isEmpty() ? 3 : kernel.group().size();
  }

  private Polynomial id(Expr.Id id, Term first, Term end) {
    Symbol symbol = of(id, List.of(), Symbol.Spread.VARYING);
    symbol.range = new Interval(first, terms.add(end, terms.of(-1)));
    symbol.followsId = true;
    return Polynomial.of(symbol);
  }

  private Polynomial exact(Object operation, List<Polynomial> operands, Term value, Term valid) {
    Symbol symbol = of(operation, operands, Symbol.Spread.FIXED);
    symbol.range = new Interval(value, value);
    symbol.valid = valid;
    symbol.exact = true;
    return Polynomial.of(symbol);
  }

  /** An operator on two ints. */
  Polynomial binary(Operator operator, Polynomial a, Polynomial b) {
    Symbol left = a.asSymbol();
    boolean ofId = left != null && left.isId() && b.isConstant();
    int places = b.constant() & 31;
    if (operator == Operator.SHIFT_LEFT && b.isConstant()) {
      return binary(Operator.MULTIPLY, a, Polynomial.of(1 << places));
    } else if (operator.isShift() && ofId && places < 31) {
      return binary(Operator.DIVIDE, a, Polynomial.of(1 << places));
    } else if (operator == Operator.AND
        && ofId
        && Integer.lowestOneBit(b.constant() + 1) > b.constant()
        && b.constant() >= 0) {
      return binary(Operator.REMAINDER, a, b.plus(Polynomial.ONE));
    } else if ((operator == Operator.LESS || operator == Operator.GREATER_EQUAL)
        && b.equals(Polynomial.ZERO)
        && left != null
        && left.operation == Operator.OR) {
      // Two signs in one test, which is how a try statement checks an index.
      return of(
          operator == Operator.LESS ? Operator.OR_ELSE : Operator.AND_THEN,
          left.operands.stream().map(p -> binary(operator, p, b)).toList());
    }
    Polynomial sum =
        switch (operator) {
          case ADD -> a.plus(b);
          case SUBTRACT -> a.minus(b);
          case MULTIPLY -> a.times(b);
          default -> null;
        };
    if (sum != null
        && sum.coefficients().size() <= MOST_PRODUCTS
        && sum.coefficients().keySet().stream().allMatch(p -> p.size() <= MOST_FACTORS)) {
      return sum;
    }
    Symbol result = of(operator, List.of(a, b), Symbol.Spread.FIXED);
    boolean byId = a.any(s -> s.followsId) || b.any(s -> s.followsId);
    boolean periodic =
        b.isConstant() && (operator == Operator.REMAINDER || operator == Operator.AND);
    if (operator.isComparison()) {
      result.singlesOut |= byId;
    } else {
      // A period may well be the size of a group.
      result.followsId = byId && (kernel.grouped() || !periodic);
    }
    if (operator == Operator.AND && b.isConstant() && b.constant() >= 0) {
      result.range = new Interval(terms.of(0), term(b));
    } else if (operator.isDivision() && b.isExact()) {
      boundDivision(result, a, b);
    }
    return Polynomial.of(result);
  }

  private void boundDivision(Symbol result, Polynomial a, Polynomial b) {
    Term divisor = term(b);
    Interval dividend = bounds(a);
    Term valid = terms.min(fits(b), terms.le(terms.of(1), divisor));
    Term last = terms.add(divisor, terms.of(-1));
    if (dividend != null) {
      result.valid = terms.all(valid, fits(a), terms.le(terms.of(0), dividend.low()));
      result.exact = a.isExact() && result.operation == Operator.DIVIDE;
      result.range =
          result.operation == Operator.DIVIDE
              ? new Interval(
                  terms.div(dividend.low(), divisor), terms.div(dividend.high(), divisor))
              : new Interval(terms.of(0), last);
    } else if (result.operation == Operator.REMAINDER) {
      result.valid = valid;
      result.range = new Interval(terms.sub(terms.of(0), last), last);
    }
  }

  /** The method of {@code Math} named min or max, on two ints. */
  Polynomial extreme(String name, Polynomial a, Polynomial b) {
    if (a.isExact() && b.isExact()) {
      Term value = name.equals("min") ? terms.min(term(a), term(b)) : terms.max(term(a), term(b));
      return exact(name, List.of(a, b), value, terms.min(fits(a), fits(b)));
    }
    Symbol result = of(name, List.of(a, b), Symbol.Spread.FIXED);
    result.followsId = a.any(s -> s.followsId) || b.any(s -> s.followsId);
    return Polynomial.of(result);
  }

  /** The value of an exact polynomial. */
  Term term(Polynomial value) {
    return Objects.requireNonNull(bounds(value)).low();
  }

  /** Null unless each product has at most one symbol that is not exact, and that has a range. */
  @Nullable Interval bounds(Polynomial value) {
    return bounds(value, symbol -> Objects.requireNonNull(symbol.range));
  }

  /** The same with narrower ranges for the symbols that have one. */
  @Nullable Interval bounds(Polynomial value, Function<Symbol, Interval> ranges) {
    var sum = new Interval(terms.of(0), terms.of(0));
    for (Map.Entry<List<Symbol>, Integer> entry : value.coefficients().entrySet()) {
      Term factor = terms.of(entry.getValue());
      Interval moving = null;
      for (Symbol symbol : entry.getKey()) {
        if (symbol.range == null || (!symbol.exact && moving != null)) {
          return null;
        }
        factor = symbol.exact ? terms.mul(factor, symbol.range.low()) : factor;
        moving = symbol.exact ? moving : ranges.apply(symbol);
      }
      sum =
          sum.plus(
              moving == null ? new Interval(factor, factor) : moving.times(factor, terms), terms);
    }
    return sum;
  }

  /** The condition under which the ranges of its symbols hold. */
  Term valid(Polynomial value) {
    return terms.all(
        value.symbols().stream().map(s -> s.valid).filter(Objects::nonNull).toArray(Term[]::new));
  }

  /** The condition under which it does not wrap. */
  Term fits(Polynomial value) {
    Interval bounds = bounds(value);
    return bounds == null
        ? terms.of(0)
        : terms.all(
            valid(value),
            terms.le(terms.of(Integer.MIN_VALUE), bounds.low()),
            terms.le(bounds.high(), terms.of(Integer.MAX_VALUE)));
  }
}
