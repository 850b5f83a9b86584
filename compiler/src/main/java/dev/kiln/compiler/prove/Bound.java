package dev.kiln.compiler.prove;

/** A lower or an upper bound, which is valid if its need is met. */
record Bound(Term term, Need need) {
  Bound and(Need more) {
    return new Bound(term, need.and(more));
  }
}
