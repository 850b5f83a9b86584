package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Expr;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Makes terms, and simplifies them by the spans of their parts. */
public final class Terms {

  private final Map<Term.Form, Term> known = new HashMap<>();

  public Term of(long value) {
    return of(BigInteger.valueOf(value));
  }

  private Term of(BigInteger value) {
    return known.computeIfAbsent(new Term.Fixed(value), Term::new);
  }

  /** The value of an expression of an integer type no wider than int. */
  public Term leaf(Expr value) {
    return known.computeIfAbsent(new Term.Leaf(value), Term::new);
  }

  public Term add(Term a, Term b) {
    if (a.form() instanceof Term.Fixed && !(b.form() instanceof Term.Fixed)) {
      return add(b, a);
    } else if (b.form() instanceof Term.Fixed
        && a.form() instanceof Term.Pair sum
        && sum.operation() == Term.Operation.ADD
        && sum.right().form() instanceof Term.Fixed) {
      return add(sum.left(), add(sum.right(), b));
    }
    return b.sure().isZero() ? a : pair(Term.Operation.ADD, a, b);
  }

  public Term sub(Term a, Term b) {
    if (b.form() instanceof Term.Fixed fixed) {
      return add(a, of(fixed.value().negate()));
    }
    return a.equals(b) ? of(0) : pair(Term.Operation.SUB, a, b);
  }

  public Term mul(Term a, Term b) {
    return b.equals(of(1)) ? a : a.equals(of(1)) ? b : pair(Term.Operation.MUL, a, b);
  }

  /** The quotient of {@code max(a, 0)} and {@code max(b, 1)}. */
  public Term div(Term a, Term b) {
    Term dividend = max(a, of(0));
    return b.equals(of(1)) ? dividend : pair(Term.Operation.DIV, dividend, max(b, of(1)));
  }

  public Term min(Term a, Term b) {
    return le(a, b).alwaysHolds() ? a : le(b, a).alwaysHolds() ? b : pair(Term.Operation.MIN, a, b);
  }

  public Term max(Term a, Term b) {
    return le(b, a).alwaysHolds() ? a : le(a, b).alwaysHolds() ? b : pair(Term.Operation.MAX, a, b);
  }

  /** The condition that several hold, each of which is 0 or 1. */
  public Term all(Term... conditions) {
    return Arrays.stream(conditions).reduce(of(1), this::min);
  }

  Term gcd(Term a, Term b) {
    if (a.form() instanceof Term.Fixed x && b.form() instanceof Term.Fixed y) {
      return of(x.value().gcd(y.value()));
    }
    return a.equals(of(1)) || b.equals(of(1)) ? of(1) : pair(Term.Operation.GCD, a, b);
  }

  /** A number times two to the power of the low five bits of a count. */
  Term shift(Term a, Term count) {
    return pair(Term.Operation.SHL, a, count);
  }

  /** Whether a number is a multiple of a positive one. */
  public Term isMultiple(Term a, int of) {
    return eq(gcd(a, of(of)), of(of));
  }

  public Term le(Term a, Term b) {
    return a.equals(b) ? of(1) : pair(Term.Operation.LE, a, b);
  }

  public Term eq(Term a, Term b) {
    return a.equals(b) ? of(1) : pair(Term.Operation.EQ, a, b);
  }

  private Term pair(Term.Operation operation, Term a, Term b) {
    var form = new Term.Pair(operation, a, b);
    Term term = known.get(form);
    if (term == null) {
      var fresh = new Term(form);
      TermRange sure = fresh.sure();
      term = sure.low().equals(sure.high()) ? of(sure.low()) : fresh;
      known.put(form, term);
    }
    return term;
  }
}
