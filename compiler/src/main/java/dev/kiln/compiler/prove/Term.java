package dev.kiln.compiler.prove;

import dev.kiln.compiler.codec.Stored;
import dev.kiln.compiler.ir.Expr;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An integer that can be worked out beforehand. Equal terms of one {@link Terms} are one object.
 */
public final class Term implements Stored {
  /** A dividend is never negative, and a divisor is positive. A comparison gives 1 or 0. */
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

  /** Only the prover asks for these, and it asks for those of the parts first. */
  private @Nullable Spans spans;

  private record Spans(TermRange sure, TermRange likely, boolean fitsLong) {}

  public Term(Form form) {
    this.form = form;
  }

  public Form form() {
    return form;
  }

  @Override
  public List<Object> parts() {
    return List.of(form);
  }

  /** Where it always is. */
  TermRange sure() {
    return spans().sure();
  }

  /** Where it is in an ordinary launch. */
  TermRange likely() {
    return spans().likely();
  }

  /** Whether it and all its parts always fit a long. */
  boolean fitsLong() {
    return spans().fitsLong();
  }

  private Spans spans() {
    if (spans != null) {
      return spans;
    } else if (form instanceof Pair pair) {
      Spans a = pair.left().spans();
      Spans b = pair.right().spans();
      TermRange sure = a.sure().apply(pair.operation(), b.sure());
      spans =
          new Spans(
              sure,
              a.likely().apply(pair.operation(), b.likely()),
              sure.fitsLong() && a.fitsLong() && b.fitsLong());
    } else if (form instanceof Leaf leaf) {
      spans = new Spans(TermRange.sure(leaf.value()), TermRange.likely(leaf.value()), true);
    } else {
      var only = new TermRange(((Fixed) form).value(), ((Fixed) form).value());
      spans = new Spans(only, only, only.fitsLong());
    }
    return spans;
  }

  /** Whether, as a condition, it cannot fail. */
  public boolean alwaysHolds() {
    return sure().low().signum() > 0;
  }

  /** Whether, as a condition, it can hold in an ordinary launch. */
  public boolean mayHold() {
    return !likely().isZero();
  }
}
