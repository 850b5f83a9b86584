package dev.kiln.compiler.collision;

import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.compiler.type.Operator;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Shows that a test on the index never lets both an item and its partner through. */
final class Partners {
  private Partners() {}

  /**
   * Whether the partner's partner is the item, as for {@code i ^ j}, {@code n - 1 - i} or a
   * transposed place, and a test picks one of the two.
   */
  static boolean areMutual(Access write, Polynomial partner) {
    Polynomial own = write.index();
    for (Polynomial test : write.guard().tests().keySet()) {
      Symbol top = test.asSymbol();
      if (top == null
          || !(top.operation instanceof Operator operator)
          || !operator.isComparison()) {
        continue;
      }
      Polynomial a = top.operands.get(0);
      Polynomial b = top.operands.get(1);
      Symbol first = a.asSymbol();
      Symbol second = b.asSymbol();
      if (UsedReads.orders(operator)) {
        boolean reflects = flipped(a, b) != null || a.plus(b).spread() != Symbol.Spread.VARYING;
        if ((reflects && (leads(own, first, b, partner) || leads(own, second, a, partner)))
            || (first != null && second != null && isTransposed(own, first, second, partner))) {
          return true;
        }
      } else if (first != null && first.operation == Operator.AND && b.equals(Polynomial.ZERO)) {
        Polynomial bits = flipped(own, partner);
        if (bits != null && first.operands.contains(bits)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The bits that make one of two values of the other, if all items flip the same. */
  private static @Nullable Polynomial flipped(Polynomial a, Polynomial b) {
    for (List<Polynomial> pair : List.of(List.of(a, b), List.of(b, a))) {
      Symbol xor = pair.get(0).asSymbol();
      if (xor != null && xor.operation == Operator.XOR && xor.operands.contains(pair.get(1))) {
        Polynomial bits = xor.operands.get(1 - xor.operands.indexOf(pair.get(1)));
        return bits.spread() == Symbol.Spread.VARYING ? null : bits;
      }
    }
    return null;
  }

  /** Whether one index becomes the other if a value takes the place of a symbol. */
  private static boolean leads(
      Polynomial own, @Nullable Symbol from, Polynomial to, Polynomial partner) {
    return from != null
        && (own.with(from, to).equals(partner) || partner.with(from, to).equals(own));
  }

  private static boolean isTransposed(Polynomial own, Symbol a, Symbol b, Polynomial partner) {
    Polynomial step = Polynomial.of(b).minus(Polynomial.of(a));
    return own.symbols().containsAll(List.of(a, b))
        && own.plus(own.strideOf(a).minus(own.strideOf(b)).times(step)).equals(partner);
  }

  /**
   * The launches in which no two items pass a guard whose ids lie some distance apart.
   *
   * @return null unless the guard has a test with a period, such as {@code i % 2 == phase}
   */
  static @Nullable Term apart(Guard guard, Symbol id, Term distance, Symbols symbols) {
    Terms terms = symbols.terms;
    Term apart = null;
    for (Map.Entry<Symbol, Term> picked : widths(guard, terms).entrySet()) {
      Term here = apart(picked.getKey(), picked.getValue(), id, distance, symbols);
      apart = here == null ? apart : apart == null ? here : terms.max(apart, here);
    }
    return apart;
  }

  /** By how much the values of a symbol differ at most, among the items that pass. */
  private static Map<Symbol, Term> widths(Guard guard, Terms terms) {
    Map<Symbol, Term> widths = new TreeMap<>(Comparator.comparingInt(s -> s.number));
    guard
        .ranges()
        .forEach((symbol, range) -> widths.put(symbol, terms.sub(range.high(), range.low())));
    guard
        .tests()
        .forEach(
            (test, outcome) -> {
              Symbol top = test.asSymbol();
              if (top != null && top.operation == (outcome ? Operator.EQUAL : Operator.NOT_EQUAL)) {
                List<Symbol> moving =
                    top.operands.get(0).minus(top.operands.get(1)).symbols().stream()
                        .filter(Symbol::moves)
                        .toList();
                if (moving.size() == 1) {
                  widths.put(moving.get(0), terms.of(0));
                }
              }
            });
    return widths;
  }

  private static @Nullable Term apart(
      Symbol picked, Term width, Symbol id, Term distance, Symbols symbols) {
    Terms terms = symbols.terms;
    boolean masks = picked.operation == Operator.AND;
    if (!(masks || picked.operation == Operator.REMAINDER) || !picked.operands.get(1).isExact()) {
      return null;
    }
    Term limit = symbols.term(picked.operands.get(1));
    Term step =
        step(
            picked.operands.get(0),
            id,
            terms.max(distance, terms.sub(terms.of(0), distance)),
            symbols);
    if (step == null) {
      return null;
    }
    Term period = terms.max(terms.of(1), masks ? terms.add(limit, terms.of(1)) : limit);
    Term rest = remainder(step, period, terms);
    Term gap = terms.add(width, terms.of(1));
    Term outside = terms.min(terms.le(gap, rest), terms.le(terms.add(rest, gap), period));
    if (!masks) {
      return outside;
    }
    // A mask is a remainder if it has all the low bits. Adding a single bit flips that bit.
    Term bit = terms.all(terms.eq(step, limit), isPowerOfTwo(limit, terms), terms.le(gap, limit));
    return terms.max(bit, terms.min(outside, isPowerOfTwo(period, terms)));
  }

  /** How far a value moves with an id, or 0 if that differs among the items. */
  private static @Nullable Term step(Polynomial value, Symbol id, Term distance, Symbols symbols) {
    Terms terms = symbols.terms;
    Symbol block = value.asSymbol();
    if (block != null && block.isPartOf(id) && block.operation == Operator.DIVIDE) {
      Term size = terms.max(terms.of(1), symbols.term(block.operands.get(1)));
      return terms.mul(
          terms.div(distance, size), terms.eq(remainder(distance, size, terms), terms.of(0)));
    }
    return value.strideOf(id).equals(Polynomial.ONE)
            && !value
                .minus(Polynomial.of(id))
                .restsOn(s -> s.equals(id) || s.followsData || s.spread == Symbol.Spread.REPEATED)
        ? distance
        : null;
  }

  private static Term isPowerOfTwo(Term value, Terms terms) {
    return terms.eq(
        remainder(terms.of(1L << 31), terms.max(terms.of(1), value), terms), terms.of(0));
  }

  private static Term remainder(Term a, Term b, Terms terms) {
    return terms.sub(a, terms.mul(terms.div(a, b), b));
  }
}
