package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out indexes for a few of the first and last items, in the first iterations of each loop.
 * That shows dependences of any form, as in {@code a[i] = a[(i + 1) % n]} or {@code a[i] -= a[0]}.
 */
final class Examples {
  /** Stands for the distance between rows, which no subscript reaches. */
  private static final long PITCH = 1L << 31;

  private final Symbols symbols;
  private final Terms terms;
  private final IdentityHashMap<Access, List<Visit>> visits = new IdentityHashMap<>();
  private final IdentityHashMap<Access, List<Visit>> secondVisits = new IdentityHashMap<>();

  /** The element that an item reaches, in the launches where a condition holds. */
  private record Visit(List<Term> item, Term index, Term when) {}

  Examples(Symbols symbols) {
    this.symbols = symbols;
    terms = symbols.terms;
  }

  /** The condition that two items meet, if they do in the given launch. */
  @Nullable Term meeting(Access write, Access other, Term shift, Predicate<Term> launch) {
    if (write.index().equals(other.index()) || mayChangeNothing(write)) {
      return null;
    }
    List<Visit> readers = new ArrayList<>(visits(other));
    if (other.index().any(s -> s.isTurn)) {
      readers.addAll(secondVisits.computeIfAbsent(other, unused -> visits(other, 1)));
    }
    for (Visit writer : visits(write)) {
      for (Visit reader : readers) {
        Term same = terms.eq(terms.add(writer.index(), shift), reader.index());
        if (!writer.item().equals(reader.item()) && launch.test(same)) {
          Term apart = terms.of(0);
          for (int d = 0; d < writer.item().size(); d++) {
            apart = terms.max(apart, not(terms.eq(writer.item().get(d), reader.item().get(d))));
          }
          Term when = terms.all(same, apart, writer.when(), reader.when());
          if (launch.test(when)) {
            return when;
          }
        }
      }
    }
    return null;
  }

  /**
   * The condition that the first or the last item reads what another writes, whichever that is, as
   * in {@code a[k][j] /= a[k][k]}. No round numbers need show it.
   */
  Term solved(Access write, Access other) {
    Term when = terms.of(0);
    if (symbols.kernel.grouped() || mayChangeNothing(write)) {
      return when;
    }
    List<Symbol> ids =
        IntStream.range(0, symbols.rank())
            .mapToObj(d -> symbols.idSymbol(Expr.Id.Kind.GLOBAL_ID, d))
            .toList();
    for (int d = 0; d < ids.size(); d++) {
      Symbol id = ids.get(d);
      Polynomial stride = write.index().strideOf(id);
      Symbol factor = stride.asSymbol();
      if (stride.equals(other.index().strideOf(id))) {
        continue;
      }
      Polynomial end = symbols.host(Expr.Host.range(Expr.Host.Kind.END, d));
      for (Polynomial reader : List.of(symbols.origin(d), end.minus(Polynomial.ONE))) {
        Polynomial gap =
            other
                .index()
                .with(id, reader)
                .minus(write.index().with(id, Polynomial.ZERO))
                .where(product -> product.stream().noneMatch(s -> s.isTurn));
        Polynomial writer = factor == null ? gap : gap.strideOf(factor);
        if (writer.isExact() && writer.times(stride).equals(gap)) {
          Visit ours = new Item(lastBut(ids, d, writer), 0).visit(write);
          Visit theirs = new Item(lastBut(ids, d, reader), 0).visit(other);
          if (ours != null && theirs != null) {
            Term apart = not(terms.eq(symbols.term(writer), symbols.term(reader)));
            Term same = terms.eq(ours.index(), theirs.index());
            when = terms.max(when, terms.all(same, apart, ours.when(), theirs.when()));
          }
        }
      }
    }
    return when;
  }

  /** The last item, with another id in one dimension. */
  private List<Term> lastBut(List<Symbol> ids, int dimension, Polynomial id) {
    List<Term> item = new ArrayList<>();
    ids.forEach(each -> item.add(Objects.requireNonNull(each.range).high()));
    item.set(dimension, symbols.term(id));
    return item;
  }

  /** As for the pivot's row in Floyd-Warshall, or for items of one row that all store the same. */
  boolean mayChangeNothing(Access write) {
    Polynomial stored = Objects.requireNonNull(write.stored());
    Family family = write.update() == null ? null : write.update().family();
    return stored.spread() != Symbol.Spread.VARYING
        || stored.any(s -> s.isChosen)
        || write.settles()
        || (family == null
            && symbols.rank() > 1
            && visits(write).stream().map(Visit::index).distinct().count() < visits(write).size());
  }

  /** Whether an example has a value for a symbol, given those of its operands. */
  static boolean knows(Symbol symbol) {
    return symbol.range != null
        || symbol.isRowPitch()
        || symbol.operation instanceof Operator
        || List.of(Expr.Invert.class, Expr.Select.class, "min", "max").contains(symbol.operation);
  }

  private List<Visit> visits(Access access) {
    return visits.computeIfAbsent(access, unused -> visits(access, 0));
  }

  private List<Visit> visits(Access access, int turn) {
    return items().stream()
        .map(ids -> new Item(ids, turn).visit(access))
        .filter(Objects::nonNull)
        .toList();
  }

  /** In a kernel with groups, they are all of the first. */
  private List<List<Term>> items() {
    Expr.Id.Kind kind = symbols.kernel.grouped() ? Expr.Id.Kind.LOCAL_ID : Expr.Id.Kind.GLOBAL_ID;
    List<List<Term>> items = new ArrayList<>();
    for (int d = 0; d < symbols.rank(); d++) {
      Term last = Objects.requireNonNull(symbols.idSymbol(kind, d).range).high();
      for (int others = 0; others < 2; others++) {
        for (Term id : List.of(terms.of(0), terms.of(1), terms.of(2), last)) {
          List<Term> item = new ArrayList<>(Collections.nCopies(symbols.rank(), terms.of(others)));
          item.set(d, id);
          items.add(item);
        }
      }
    }
    return items.stream().distinct().toList();
  }

  private Term not(Term condition) {
    return terms.eq(condition, terms.of(0));
  }

  /** The values of one item. */
  private final class Item {
    private final List<Term> ids;
    private final int turn;
    private final Map<Symbol, Term> values = new HashMap<>();
    private Term when = terms.of(1);

    Item(List<Term> ids, int turn) {
      this.ids = ids;
      this.turn = turn;
    }

    @Nullable Visit visit(Access access) {
      if (access.index().any(s -> s.followsData)
          || access.guard().path().contains(Polynomial.ZERO)) {
        return null;
      }
      for (int d = 0; d < ids.size(); d++) {
        within(symbols.idSymbol(Expr.Id.Kind.GLOBAL_ID, d));
        if (symbols.kernel.grouped()) {
          within(symbols.idSymbol(Expr.Id.Kind.LOCAL_ID, d));
          require(not(symbols.term(symbols.origin(d))));
        }
      }
      access.guard().path().forEach(test -> require(terms.eq(value(test), terms.of(1))));
      Term index = value(access.index());
      return when.equals(terms.of(0)) ? null : new Visit(ids, index, when);
    }

    private void within(Symbol id) {
      Interval range = Objects.requireNonNull(id.range);
      require(terms.all(terms.le(range.low(), value(id)), terms.le(value(id), range.high())));
    }

    private void require(Term condition) {
      when = terms.all(when, condition);
    }

    private Term unknown() {
      when = terms.of(0);
      return terms.of(1);
    }

    private Term value(Polynomial value) {
      Term sum = terms.of(0);
      for (Map.Entry<List<Symbol>, Integer> part : value.coefficients().entrySet()) {
        Term product = terms.of(part.getValue());
        for (Symbol factor : part.getKey()) {
          product = terms.mul(product, value(factor));
        }
        sum = terms.add(sum, product);
      }
      return sum;
    }

    private Term value(Symbol symbol) {
      Term value = values.get(symbol);
      if (value == null) {
        value = evaluate(symbol);
        values.put(symbol, value);
      }
      return value;
    }

    private Term evaluate(Symbol symbol) {
      if (symbol.exact || (symbol.range != null && symbol.operands.isEmpty() && !symbol.isId())) {
        // What the host knows, or the number of an iteration.
        require(symbols.valid(Polynomial.of(symbol)));
        return symbol.isTurn ? terms.of(turn) : Objects.requireNonNull(symbol.range).low();
      } else if (symbol.operation instanceof Expr.Id id) {
        boolean moves = id.kind() != Expr.Id.Kind.GROUP_ID && id.dimension() < ids.size();
        return moves ? ids.get(id.dimension()) : terms.of(0);
      } else if (symbol.isRowPitch()) {
        return terms.of(PITCH);
      }
      List<Term> parts = symbol.operands.stream().map(this::value).toList();
      for (Term part : parts) {
        require(terms.le(terms.of(Integer.MIN_VALUE), part));
        require(terms.le(part, terms.of(Integer.MAX_VALUE)));
      }
      if (symbol.operation instanceof Operator operator) {
        return apply(operator, parts.get(0), parts.get(1));
      } else if (symbol.operation.equals(Expr.Invert.class)) {
        return not(parts.get(0));
      } else if (symbol.operation.equals(Expr.Select.class)) {
        Term test = parts.get(0);
        return terms.add(terms.mul(test, parts.get(1)), terms.mul(not(test), parts.get(2)));
      }
      return symbol.operation.equals("min")
          ? terms.min(parts.get(0), parts.get(1))
          : symbol.operation.equals("max") ? terms.max(parts.get(0), parts.get(1)) : unknown();
    }

    private Term apply(Operator operator, Term a, Term b) {
      if (operator.isDivision()) {
        require(terms.all(terms.le(terms.of(0), a), terms.le(terms.of(1), b)));
        Term quotient = terms.div(a, b);
        return operator == Operator.DIVIDE ? quotient : terms.sub(a, terms.mul(quotient, b));
      }
      return switch (operator) {
        case LESS -> not(terms.le(b, a));
        case LESS_EQUAL -> terms.le(a, b);
        case GREATER -> not(terms.le(a, b));
        case GREATER_EQUAL -> terms.le(b, a);
        case EQUAL -> terms.eq(a, b);
        case NOT_EQUAL -> not(terms.eq(a, b));
        case AND_THEN -> terms.min(a, b);
        case OR_ELSE -> terms.max(a, b);
        default ->
            a.form() instanceof Term.Fixed x && b.form() instanceof Term.Fixed y
                ? Constant.of(x.value().intValue())
                    .apply(operator, Constant.of(y.value().intValue()))
                    .map(result -> terms.of(result.bits()))
                    .orElseGet(this::unknown)
                : unknown();
      };
    }
  }
}
