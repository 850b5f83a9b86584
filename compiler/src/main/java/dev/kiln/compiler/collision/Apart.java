package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Proves that no item reads at one index what another writes at a second.
 *
 * @param dimensions those of which the kernel reads an id
 */
record Apart(Access write, Access read, Symbols symbols, Set<Integer> dimensions) {
  /** The launches for which it is proved. */
  Term proved() {
    var all = new Apart(inLanes(write, symbols), inLanes(read, symbols), symbols, dimensions);
    return symbols.terms.max(all.owned(), symbols.terms.max(all.inStretch(), all.disjoint()));
  }

  /** The access at any of the elements that it covers. */
  static Access inLanes(Access access, Symbols symbols) {
    return access.elements() == 1
        ? access
        : access.at(access.index().plus(symbols.lane(access.elements())));
  }

  /**
   * The same with the forms that are nearly always right, though no proof is to be had: both stay
   * in what looks like the item's own row or segment, an offset from memory keeps an index within
   * its row, or a test on the index picks pairs, which {@link Neighbours} judges.
   */
  Term likely() {
    Polynomial gap = write.index().minus(read.index());
    if ((Neighbours.picks(write) && (gap.isExact() || Partners.areMutual(write, read.index())))
        || isInOwnRow(gap)
        || isInOwnSegment()) {
      return symbols.terms.of(1);
    }
    Polynomial known =
        read.index()
            .where(
                p -> p.stream().noneMatch(s -> s.isElement() && s.spread == Symbol.Spread.FIXED));
    return symbols.terms.max(
        proved(),
        known.equals(read.index())
            ? symbols.terms.of(0)
            : new Apart(write, read.at(known), symbols, dimensions).disjoint());
  }

  private boolean isInOwnSegment() {
    Symbol ours = write.index().asSymbol();
    Symbol theirs = read.index().asSymbol();
    return ours != null
        && theirs != null
        && ours.segment != null
        && ours.segment.equals(theirs.segment);
  }

  /** Both start at one place that follows from the item, and no whole row lies between them. */
  private boolean isInOwnRow(Polynomial gap) {
    Polynomial start = write.index().where(p -> p.stream().anyMatch(s -> s.followsId));
    List<Symbol> parts = start.symbols().stream().filter(s -> s.followsId).toList();
    return !parts.isEmpty()
        && (gap.equals(Polynomial.ZERO)
            ? !isOwned()
            : !gap.isExact()
                && (symbols.bounds(gap) == null || !parts.stream().allMatch(Symbol::isId)))
        && !gap.any(s -> s.followsId)
        && parts.stream()
            .map(start::strideOf)
            .allMatch(s -> Neighbours.isRow(s) && gap.over(s).equals(Polynomial.ZERO));
  }

  /** Whether both lie among the item's own elements in an ordinary launch. */
  boolean isOwned() {
    return owned().mayHold();
  }

  private Term owned() {
    return Ownership.of(List.of(write, read), symbols, dimensions);
  }

  /** Both lie in one stretch, which is no longer than the way to the next item's. */
  private Term inStretch() {
    Terms terms = symbols.terms;
    Symbol id = symbols.idSymbol(Expr.Id.Kind.GLOBAL_ID, 0);
    Polynomial stride = write.index().strideOf(id);
    Polynomial start = stride.times(Polynomial.of(id));
    Interval ours = symbols.bounds(write.index().minus(start), write.guard()::range);
    Interval theirs = symbols.bounds(read.index().minus(start), read.guard()::range);
    return symbols.rank() > 1 || !stride.isExact() || ours == null || theirs == null
        ? terms.of(0)
        : terms.all(
            symbols.fits(write.index()),
            symbols.fits(read.index()),
            terms.le(
                terms.add(ours.hull(theirs, terms).width(terms), terms.of(1)),
                symbols.term(stride)));
  }

  /** They differ in a subscript, or in the row or the column of a matrix that is stored flat. */
  private Term disjoint() {
    Terms terms = symbols.terms;
    Term any = terms.of(0);
    for (int depth = 1; depth < 3; depth++) {
      any =
          terms.max(
              any,
              differ(
                  Ownership.subscript(write.index(), depth),
                  Ownership.subscript(read.index(), depth)));
    }
    Polynomial ours = Ownership.subscript(write.index(), 0);
    Polynomial theirs = Ownership.subscript(read.index(), 0);
    any = terms.max(any, differ(ours, theirs));
    for (Polynomial width : widths(ours, theirs)) {
      Polynomial x = ours.minus(ours.over(width).times(width));
      Polynomial y = theirs.minus(theirs.over(width).times(width));
      any =
          terms.max(
              any,
              terms.all(
                  isBelow(x, write, width),
                  isBelow(y, read, width),
                  symbols.fits(ours),
                  symbols.fits(theirs),
                  terms.max(differ(x, y), differ(ours.over(width), theirs.over(width)))));
    }
    return any;
  }

  private static List<Polynomial> widths(Polynomial a, Polynomial b) {
    return Stream.of(a, b)
        .flatMap(index -> index.symbols().stream().filter(s -> !s.exact).map(index::strideOf))
        .filter(stride -> stride.isExact() && !stride.equals(Polynomial.ONE))
        .distinct()
        .toList();
  }

  private Term differ(Polynomial ours, Polynomial theirs) {
    Terms terms = symbols.terms;
    Interval a = symbols.bounds(ours, write.guard()::range);
    Interval b = symbols.bounds(theirs, read.guard()::range);
    return a == null || b == null
        ? terms.of(0)
        : terms.all(
            symbols.fits(ours),
            symbols.fits(theirs),
            terms.eq(a.meet(b, terms).holds(1, terms), terms.of(0)));
  }

  private Term isBelow(Polynomial column, Access access, Polynomial width) {
    Terms terms = symbols.terms;
    Interval bounds = symbols.bounds(column, access.guard()::range);
    return bounds == null
        ? terms.of(0)
        : terms.min(
            terms.le(terms.of(0), bounds.low()),
            terms.le(terms.add(bounds.high(), terms.of(1)), symbols.term(width)));
  }
}
