package dev.kiln.compiler.collision;

import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;

/** The whole numbers from one term to another, both included. */
record Interval(Term low, Term high) {
  Interval plus(Interval other, Terms terms) {
    return new Interval(terms.add(low, other.low), terms.add(high, other.high));
  }

  Interval times(Term factor, Terms terms) {
    Term a = terms.mul(low, factor);
    Term b = terms.mul(high, factor);
    return terms.le(terms.of(0), factor).alwaysHolds()
        ? new Interval(a, b)
        : new Interval(terms.min(a, b), terms.max(a, b));
  }

  Interval hull(Interval other, Terms terms) {
    return new Interval(terms.min(low, other.low), terms.max(high, other.high));
  }

  Interval meet(Interval other, Terms terms) {
    return new Interval(terms.max(low, other.low), terms.min(high, other.high));
  }

  /** The greatest difference between two of its numbers. */
  Term width(Terms terms) {
    return terms.max(terms.sub(high, low), terms.of(0));
  }

  /** The condition that it has so many numbers. */
  Term holds(int count, Terms terms) {
    return terms.le(terms.add(low, terms.of(count - 1L)), high);
  }
}
