package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds when no two items update one element.
 *
 * <p>An index is read as a number with digits: the ids, and whatever else moves. If each digit's
 * stride is more than all lesser digits can make up for, then equal indexes have equal ids.
 */
final class Ownership {
  /** Indexes that are less far apart cannot meet by wrapping. */
  private static final long WRAP = 1L << 32;

  private final Symbols symbols;
  private final Terms terms;
  private final List<Access> updates;

  /** Together they tell an item from those that share the memory. */
  private final List<Symbol> ids = new ArrayList<>();

  /** The ids of dimensions that the kernel ignores, and that a launch is unlikely to have. */
  private final Set<Symbol> idle = new HashSet<>();

  private final List<Polynomial> indexes = new ArrayList<>();

  private record Digit(Term stride, Term width, boolean isId) {}

  private Ownership(List<Access> updates, Symbols symbols, Set<Integer> dimensions) {
    this.updates = updates;
    this.symbols = symbols;
    terms = symbols.terms;
    updates.forEach(update -> indexes.add(update.index()));
    for (int d = 0; d < symbols.rank(); d++) {
      Symbol id = symbols.idSymbol(Expr.Id.Kind.GLOBAL_ID, d);
      ids.add(id);
      if (d > 0 && symbols.kernel.grouped() && !dimensions.contains(d)) {
        idle.add(id);
      }
    }
  }

  /**
   * The condition for the updates of one memory; 0 if no ordinary launch would meet it.
   *
   * @param dimensions those of which the kernel reads an id
   */
  static Term of(List<Access> updates, Symbols symbols, Set<Integer> dimensions) {
    var ownership = new Ownership(updates, symbols, dimensions);
    boolean local = !updates.get(0).memory().isBuffer();
    Term owned = local ? symbols.terms.of(0) : ownership.condition();
    if (!owned.mayHold() && symbols.kernel.grouped()) {
      ownership.splitIntoGroups(local);
      owned = ownership.condition();
    }
    if (!owned.mayHold()) {
      List.copyOf(ownership.ids).forEach(ownership::splitByDivision);
      owned = ownership.condition();
    }
    return owned.mayHold() ? owned : symbols.terms.of(0);
  }

  private void splitIntoGroups(boolean local) {
    List<Symbol> globals = List.copyOf(ids);
    for (int d = 0; d < globals.size(); d++) {
      Symbol group = symbols.idSymbol(Expr.Id.Kind.GROUP_ID, d);
      Symbol item = symbols.idSymbol(Expr.Id.Kind.LOCAL_ID, d);
      Polynomial first = Polynomial.of(group).times(symbols.id(Expr.Id.Kind.LOCAL_SIZE, d));
      split(
          globals.get(d),
          symbols.origin(d).plus(first).plus(Polynomial.of(item)),
          local ? List.of(item) : List.of(group, item));
    }
  }

  /** For kernels that start with {@code x = i % w} and {@code y = i / w}. */
  private void splitByDivision(Symbol id) {
    indexes.stream()
        .flatMap(index -> index.symbols().stream())
        .filter(symbol -> symbol.isPartOf(id))
        .findFirst()
        .ifPresent(
            part -> {
              Polynomial divisor = part.operands.get(1);
              Polynomial quotient = symbols.binary(Operator.DIVIDE, Polynomial.of(id), divisor);
              Polynomial rest = symbols.binary(Operator.REMAINDER, Polynomial.of(id), divisor);
              split(id, quotient.times(divisor).plus(rest), quotient.plus(rest).symbols());
            });
  }

  private void split(Symbol id, Polynomial value, List<Symbol> parts) {
    indexes.replaceAll(index -> index.with(id, value));
    ids.remove(id);
    ids.addAll(parts);
    if (idle.contains(id)) {
      idle.addAll(parts);
    }
  }

  /** The subscripts of a matrix are apart, since each is checked against its own length. */
  private Term condition() {
    Term all = terms.of(1);
    Set<Symbol> open = new LinkedHashSet<>(ids);
    for (int depth = 0; depth < 3; depth++) {
      int rows = depth;
      List<Polynomial> subscripts = indexes.stream().map(index -> subscript(index, rows)).toList();
      List<Symbol> told = subscripts.get(0).symbols().stream().filter(open::contains).toList();
      Term apart = told.isEmpty() ? terms.of(0) : apart(subscripts);
      if (apart.mayHold()) {
        all = terms.min(all, apart);
        told.forEach(open::remove);
      }
    }
    for (Symbol id : open) {
      Term single = terms.min(terms.eq(width(id), terms.of(0)), symbols.valid(Polynomial.of(id)));
      boolean likely = idle.contains(id) || terms.eq(width(id), terms.of(0)).alwaysHolds();
      all = terms.min(all, likely ? single : terms.of(0));
    }
    return all;
  }

  /** The part of an index that counts rows of some depth, or elements for a depth of 0. */
  static Polynomial subscript(Polynomial index, int rows) {
    Polynomial part = index.where(p -> p.stream().filter(Symbol::isRowPitch).count() == rows);
    for (Symbol symbol : part.symbols()) {
      part = symbol.isRowPitch() ? part.with(symbol, Polynomial.ONE) : part;
    }
    return part;
  }

  private Term width(Symbol id) {
    return updates.stream()
        .map(update -> update.guard().range(id))
        .reduce((a, b) -> a.hull(b, terms))
        .orElseThrow()
        .width(terms);
  }

  /** The condition that items which differ in the ids of a subscript differ in its value. */
  private Term apart(List<Polynomial> subscripts) {
    List<Digit> digits = digits(subscripts);
    if (digits.isEmpty()) {
      return terms.of(0);
    }
    Term leastId =
        digits.stream().filter(Digit::isId).map(Digit::stride).reduce(terms::min).orElseThrow();
    Term all = terms.all(subscripts.stream().map(symbols::valid).toArray(Term[]::new));
    Term span = terms.of(0);
    for (int i = 0; i < digits.size(); i++) {
      Digit digit = digits.get(i);
      Term below = terms.of(0);
      for (int j = 0; j < digits.size(); j++) {
        Digit other = digits.get(j);
        Term counts = i == j ? terms.of(0) : terms.le(other.stride(), digit.stride());
        below = terms.add(below, terms.mul(counts, terms.mul(other.stride(), other.width())));
      }
      Term clear = less(below, digit.stride());
      Term still = terms.eq(digit.width(), terms.of(0));
      // An id is not expected to stand still, so that hopeless updates are atomic in every variant.
      Term excused =
          digit.isId()
              ? terms.of(still.alwaysHolds() ? 1 : 0)
              : terms.max(still, less(digit.stride(), leastId));
      all = terms.min(all, terms.max(clear, excused));
      span = terms.add(span, terms.mul(digit.stride(), digit.width()));
    }
    return terms.min(all, less(span, terms.of(WRAP)));
  }

  /** None if a subscript has another form, or if the updates treat the ids differently. */
  private List<Digit> digits(List<Polynomial> subscripts) {
    Polynomial first = subscripts.get(0);
    Predicate<List<Symbol>> hasId = product -> product.stream().anyMatch(ids::contains);
    Predicate<List<Symbol>> isFixed =
        p -> p.stream().allMatch(s -> s.spread == Symbol.Spread.FIXED);
    List<Digit> digits = new ArrayList<>();
    List<Map<Polynomial, Interval>> moves = new ArrayList<>();
    List<Polynomial> offsets = new ArrayList<>();
    for (int i = 0; i < subscripts.size(); i++) {
      Polynomial subscript = subscripts.get(i);
      Polynomial offset = subscript.minus(first).where(isFixed);
      if (!subscript.where(hasId).equals(first.where(hasId)) || !offset.isExact()) {
        return List.of();
      }
      Map<Polynomial, Interval> byStride = new LinkedHashMap<>();
      for (Symbol symbol : subscript.symbols()) {
        if (symbol.spread == Symbol.Spread.FIXED) {
          continue;
        }
        Polynomial stride = subscript.strideOf(symbol);
        if (symbol.range == null || !stride.isExact()) {
          return List.of();
        } else if (!ids.contains(symbol)) {
          byStride.merge(stride, updates.get(i).guard().range(symbol), (a, b) -> a.plus(b, terms));
        } else if (i == 0) {
          digits.add(new Digit(size(stride), width(symbol), true));
        }
      }
      moves.add(byStride);
      offsets.add(offset);
    }
    addOffsets(offsets, moves);
    var nothing = new Interval(terms.of(0), terms.of(0));
    for (Polynomial stride : moves.stream().flatMap(m -> m.keySet().stream()).distinct().toList()) {
      Interval all =
          moves.stream()
              .map(byStride -> byStride.getOrDefault(stride, nothing))
              .reduce((a, b) -> a.hull(b, terms))
              .orElseThrow();
      digits.add(new Digit(size(stride), all.width(terms), false));
    }
    return digits;
  }

  /**
   * Offsets go with a digit of stride 1, as in a row and its last element, or else make their own.
   */
  private void addOffsets(List<Polynomial> offsets, List<Map<Polynomial, Interval>> moves) {
    boolean hasUnits = moves.stream().anyMatch(byStride -> byStride.containsKey(Polynomial.ONE));
    Map<List<Symbol>, BigInteger> divisors = new HashMap<>();
    for (Polynomial offset : offsets) {
      offset
          .coefficients()
          .forEach(
              (product, times) ->
                  divisors.merge(product, BigInteger.valueOf(times).abs(), BigInteger::gcd));
    }
    for (int i = 0; i < offsets.size(); i++) {
      for (Map.Entry<List<Symbol>, Integer> part : offsets.get(i).coefficients().entrySet()) {
        int divisor = Objects.requireNonNull(divisors.get(part.getKey())).intValue();
        Polynomial stride = hasUnits ? Polynomial.ONE : Polynomial.of(part.getKey(), divisor);
        Term steps =
            hasUnits
                ? symbols.term(Polynomial.of(part.getKey(), part.getValue()))
                : terms.of(part.getValue() / divisor);
        moves.get(i).merge(stride, new Interval(steps, steps), (a, b) -> a.plus(b, terms));
      }
    }
  }

  private Term size(Polynomial stride) {
    Term value = symbols.term(stride);
    return terms.max(value, terms.sub(terms.of(0), value));
  }

  private Term less(Term a, Term b) {
    return terms.le(terms.add(a, terms.of(1)), b);
  }
}
