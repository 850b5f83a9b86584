package dev.kiln.compiler.prove;

import dev.kiln.compiler.type.Operator;
import org.jspecify.annotations.Nullable;

/** A test that the host can work out: the term is 1 or 0 as the test is, if the need is met. */
record Truth(Term term, Need need) {
  /** The comparison of two values; null unless the host knows both. */
  static @Nullable Truth of(
      Operator comparison, Known left, Known right, Bounds bounds, State state) {
    if (left.form().unknowns() + right.form().unknowns() > 0) {
      return null;
    }
    Terms terms = bounds.terms;
    Term a = bounds.low(left, state).term();
    Term b = bounds.low(right, state).term();
    Need both = left.need().and(right.need());
    return switch (comparison) {
      case LESS_EQUAL -> new Truth(terms.le(a, b), both);
      case GREATER_EQUAL -> new Truth(terms.le(b, a), both);
      case GREATER -> new Truth(terms.le(a, b), both).not(terms);
      case LESS -> new Truth(terms.le(b, a), both).not(terms);
      case EQUAL -> new Truth(terms.eq(a, b), both);
      default -> new Truth(terms.eq(a, b), both).not(terms);
    };
  }

  Truth not(Terms terms) {
    return new Truth(terms.eq(term, terms.of(0)), need);
  }

  Truth with(Truth other, boolean and, Terms terms) {
    return new Truth(
        and ? terms.min(term, other.term) : terms.max(term, other.term), need.and(other.need));
  }

  /** One of two values, each in its own state. */
  Known choose(Known a, State inA, Known b, State inB, Bounds bounds) {
    Bound low = choose(bounds.low(a, inA), bounds.low(b, inB), bounds.terms);
    if (a.form().unknowns() + b.form().unknowns() == 0) {
      return new Known(bounds.exact(low.term()).form(), low.need());
    }
    return need.equals(Need.NONE) && !a.equals(b)
        ? bounds.between(low, choose(bounds.high(a, inA), bounds.high(b, inB), bounds.terms))
        : bounds.hull(a, inA, b, inB);
  }

  private Bound choose(Bound then, Bound otherwise, Terms terms) {
    Term a = then.term();
    Term b = otherwise.term();
    Term chosen = terms.add(b, terms.mul(term, terms.sub(a, b)));
    // The clamp changes nothing, but keeps the term's span as narrow as those of the two.
    return new Bound(
        terms.max(terms.min(a, b), terms.min(terms.max(a, b), chosen)),
        need.and(then.need()).and(otherwise.need()));
  }
}
