package dev.kiln.compiler.prove;

import dev.kiln.compiler.type.Primitive;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Works out bounds in a state, and learns from facts. */
final class Bounds {
  /** Older facts are dropped, which keeps the analysis of a long kernel linear. */
  private static final int MOST_FACTS = 48;

  final Terms terms;
  final Bound least;
  final Bound greatest;
  private final Map<Term, Atom> exact = new HashMap<>();
  private int atoms;

  /** Whether the factors of a product are being looked at, whose facts may mention the product. */
  private boolean narrowing;

  Bounds(Terms terms) {
    this.terms = terms;
    least = fixed(Integer.MIN_VALUE);
    greatest = fixed(Integer.MAX_VALUE);
  }

  Bound fixed(long value) {
    return new Bound(terms.of(value), Need.NONE);
  }

  Known exact(Term term) {
    if (term.form() instanceof Term.Fixed fixed && fixed.value().bitLength() < Integer.SIZE) {
      return Known.of(fixed.value().longValue());
    }
    var bound = new Bound(term, Need.NONE);
    return new Known(
        Linear.of(exact.computeIfAbsent(term, unused -> new Atom(atoms++, bound, bound, true))),
        Need.NONE);
  }

  /** A new atom. Only an int may have an implausible bound, which becomes that of every int. */
  Known between(Bound low, Bound high) {
    return new Known(
        Linear.of(
            new Atom(
                atoms++,
                low.need().isPlausible() ? low : least,
                high.need().isPlausible() ? high : greatest,
                false)),
        Need.NONE);
  }

  /** A product, which has bounds that matter before it is known to fit an int. */
  Known product(Known a, Known b, State state) {
    if (a.form().unknowns() + b.form().unknowns() == 0) {
      Term left = low(a, state).term();
      Term right = low(b, state).term();
      if (!left.sure().isVast() && !right.sure().isVast()) {
        return exact(terms.mul(left, right));
      }
    }
    var atom = new Atom(atoms++, corner(a, b, state, true), corner(a, b, state, false), false);
    // Looking through more than one product would take exponential time.
    if (Stream.of(a, b)
        .flatMap(factor -> factor.form().factors().keySet().stream())
        .allMatch(part -> part.factors.isEmpty())) {
      atom.factors = List.of(a, b);
    }
    return new Known(Linear.of(atom), Need.NONE);
  }

  private Bound corner(Known a, Known b, State state, boolean lower) {
    List<Bound> as = List.of(low(a, state), high(a, state));
    List<Bound> bs = List.of(low(b, state), high(b, state));
    if (Stream.concat(as.stream(), bs.stream()).anyMatch(bound -> bound.term().sure().isVast())) {
      return (lower ? least : greatest).and(Need.of(terms.of(0)));
    }
    Need need =
        Stream.concat(as.stream(), bs.stream()).map(Bound::need).reduce(Need.NONE, Need::and);
    // A factor that can be any int leaves a bound that holds only if the other is 0.
    if (Stream.concat(as.stream(), bs.stream()).anyMatch(bound -> bound.term().likely().isHuge())) {
      need = Need.of(terms.of(0));
    }
    return new Bound(
        as.stream()
            .flatMap(x -> bs.stream().map(y -> terms.mul(x.term(), y.term())))
            .distinct()
            .reduce(lower ? terms::min : terms::max)
            .orElseThrow(),
        need);
  }

  private Bound of(Atom atom, State state, boolean lower) {
    Bound known =
        lower ? state.lows.getOrDefault(atom, atom.low) : state.highs.getOrDefault(atom, atom.high);
    if (atom.factors.isEmpty() || narrowing) {
      return known;
    }
    narrowing = true;
    Bound now = corner(atom.factors.get(0), atom.factors.get(1), state, lower);
    narrowing = false;
    return now.term().equals(known.term()) ? known : either(known, now, lower);
  }

  Known any(Primitive type) {
    return between(fixed(type.least()), fixed(type.greatest()));
  }

  Bound low(Known value, State state) {
    Linear form = value.form();
    Bound best = sum(form, state);
    int unknowns = form.unknowns();
    for (int i = 0; unknowns > 0 && i < state.facts.size(); i++) {
      Known fact = state.facts.get(i);
      if (!Collections.disjoint(fact.form().factors().keySet(), form.factors().keySet())) {
        Linear rest = form.minus(fact.form());
        if (rest.isConstant() || (rest.unknowns() < unknowns && !isInBounds(fact))) {
          best = either(best, sum(rest, state).and(fact.need()), true);
        }
      }
    }
    return best.and(value.need());
  }

  /** Whether {@link #learn} has put all that a fact says into the bounds of its one unknown. */
  private static boolean isInBounds(Known fact) {
    return fact.form().unknowns() == 1
        && fact.form().factors().entrySet().stream()
            .allMatch(part -> part.getKey().exact || part.getValue() <= 1);
  }

  Bound high(Known value, State state) {
    Bound direct = sum(value.form(), state, false).and(value.need());
    if (value.form().unknowns() < 2) {
      return direct;
    }
    var negated = new Known(value.form().times(-1), value.need());
    Bound related = low(negated, state);
    return related.term().equals(sum(negated.form(), state).term())
        ? direct
        : new Bound(terms.sub(terms.of(0), related.term()), related.need());
  }

  private Bound sum(Linear form, State state) {
    return sum(form, state, true);
  }

  private Bound sum(Linear form, State state, boolean lower) {
    Term added = terms.of(0);
    Term taken = terms.of(0);
    Need need = Need.NONE;
    for (Map.Entry<Atom, Long> entry : form.factors().entrySet()) {
      Atom atom = entry.getKey();
      long factor = entry.getValue();
      Bound bound = of(atom, state, (factor > 0) == lower);
      Term part = terms.mul(bound.term(), terms.of(factor > 0 ? factor : -factor));
      added = factor > 0 ? terms.add(added, part) : added;
      taken = factor > 0 ? taken : terms.add(taken, part);
      need = need.and(bound.need());
    }
    return new Bound(terms.add(terms.sub(added, taken), terms.of(form.constant())), need);
  }

  /** What it takes for a value to be at least a number. */
  Need atLeast(Known value, long number, State state) {
    Bound low = low(value, state);
    return low.need().and(Need.of(terms.le(terms.of(number), low.term())));
  }

  /** What it takes for a value that is known beforehand not to be zero. */
  Need nonZero(Known value, State state) {
    Bound exact = low(value, state);
    return exact.need().and(Need.of(terms.eq(terms.eq(exact.term(), terms.of(0)), terms.of(0))));
  }

  Need fitsInt(Known value, State state) {
    Bound high = high(value, state);
    return atLeast(value, Integer.MIN_VALUE, state)
        .and(high.need())
        .and(Need.of(terms.le(high.term(), greatest.term())));
  }

  /** The better of two bounds that are both valid. */
  Bound either(Bound a, Bound b, boolean lower) {
    if (!a.need().isPlausible() || !b.need().isPlausible()) {
      return a.need().isPlausible() ? a : b;
    }
    Term best = lower ? terms.max(a.term(), b.term()) : terms.min(a.term(), b.term());
    if (best.equals(b.term()) && (!best.equals(a.term()) || b.need().equals(Need.NONE))) {
      return b;
    }
    return best.equals(a.term()) ? a : new Bound(best, a.need().and(b.need()));
  }

  /** A bound for an int that has one of two. */
  Bound both(Bound a, Bound b, boolean lower) {
    return both(a, b, lower, true);
  }

  /** An atom that is a product need not be an int, so it has no bound for free. */
  Bound both(Bound a, Bound b, boolean lower, boolean isInt) {
    Term worst = lower ? terms.min(a.term(), b.term()) : terms.max(a.term(), b.term());
    Bound trivial = lower ? least : greatest;
    if (a.equals(b)) {
      return a;
    }
    return worst.equals(trivial.term()) && isInt
        ? trivial
        : new Bound(worst, a.need().and(b.need()));
  }

  /** A value that is one of two, each in its own state. */
  Known hull(Known a, State inA, Known b, State inB) {
    return a.equals(b)
        ? a
        : between(both(low(a, inA), low(b, inB), true), both(high(a, inA), high(b, inB), false));
  }

  /** Learns that a value is not negative. */
  void learn(Known fact, State state) {
    if (!fact.need().isPlausible() || fact.form().unknowns() == 0) {
      return;
    }
    fact.form()
        .factors()
        .forEach(
            (atom, factor) -> {
              if (!atom.exact && factor <= 1) {
                Linear rest = fact.form().plus(Linear.of(atom), -factor);
                if (factor == 1) {
                  state.lows.put(
                      atom,
                      either(
                          state.lows.getOrDefault(atom, atom.low),
                          sum(rest.times(-1), state, true).and(fact.need()),
                          true));
                } else {
                  Bound most = sum(rest, state, false).and(fact.need());
                  Bound high =
                      factor == -1
                          ? most
                          : new Bound(terms.div(most.term(), terms.of(-factor)), most.need());
                  state.highs.put(
                      atom,
                      either(
                          state.highs.getOrDefault(atom, atom.high), onStride(atom, high), false));
                }
              }
            });
    if (state.facts.size() == MOST_FACTS) {
      state.facts.remove(0);
    }
    state.facts.add(fact);
  }

  /** Rounds the upper bound of a loop counter down to a value that it can take. */
  private Bound onStride(Atom atom, Bound high) {
    Bound stride = atom.stride;
    if (stride == null) {
      return high;
    }
    Term steps = terms.div(terms.sub(high.term(), atom.low.term()), stride.term());
    return new Bound(
        terms.add(atom.low.term(), terms.mul(steps, stride.term())),
        high.need().and(atom.low.need()).and(stride.need()));
  }

  /** Learns that a value is not zero, which helps only if zero is one of its bounds. */
  void learnNonZero(Known value, State state) {
    for (Known signed : List.of(value, new Known(value.form().times(-1), value.need()))) {
      Bound low = low(signed, state);
      Term atZero = terms.eq(low.term(), terms.of(0));
      if (atZero.mayHold()) {
        learn(
            new Known(signed.form().minus(exact(terms.add(low.term(), atZero)).form()), low.need()),
            state);
      }
    }
  }
}
