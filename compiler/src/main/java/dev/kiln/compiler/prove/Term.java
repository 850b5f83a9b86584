package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Expr;
import java.math.BigInteger;

/**
 * An integer that can be worked out beforehand. Equal terms of one {@link Terms} are one object.
 */
public final class Term {
  /** Named as in the description. A dividend is never negative, and a divisor is positive. */
  public enum Operation {
    ADD,
    SUB,
    MUL,
    DIV,
    MIN,
    MAX,
    GCD,
    SHL,
    LE,
    EQ
  }

  /** What a term is made of. */
  public sealed interface Form {}

  /** A number. */
  public record Fixed(BigInteger value) implements Form {}

  /** The value of an expression that does not change. */
  public record Leaf(Expr value) implements Form {}

  /** An operation on two terms. */
  public record Pair(Operation operation, Term left, Term right) implements Form {}

  private final Form form;

  /** Where it always is. */
  final Span sure;

  /** Where it is in an ordinary launch. */
  final Span likely;

  /** Whether it and all its parts always fit a long. */
  final boolean fitsLong;

  Term(Form form, Span sure, Span likely) {
    this.form = form;
    this.sure = sure;
    this.likely = likely;
    fitsLong =
        sure.fitsLong()
            && !(form instanceof Pair pair && !(pair.left().fitsLong && pair.right().fitsLong));
  }

  public Form form() {
    return form;
  }

  /** Whether, as a condition, it cannot fail. */
  public boolean alwaysHolds() {
    return sure.low().signum() > 0;
  }

  /** Whether, as a condition, it can hold in an ordinary launch. */
  public boolean mayHold() {
    return !likely.isZero();
  }
}
