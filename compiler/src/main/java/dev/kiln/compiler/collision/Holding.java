package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The element of a read, with a value in it.
 *
 * @param trustsHost whether the numbers that the host chooses are taken to suit a search
 */
record Holding(Access read, Polynomial value, boolean trustsHost) {
  /** Whether all parts of a test that rest on the element lean to an outcome. */
  boolean gives(Polynomial test, boolean outcome) {
    Symbol top = test.asSymbol();
    if (!read.restsOnOld(test)) {
      return true;
    } else if (top == null) {
      return false;
    } else if (read.isOld(test)) {
      return value.equals(outcome ? Polynomial.ONE : Polynomial.ZERO);
    }
    List<Polynomial> parts = top.operands;
    Operator operator = top.operator();
    if (top.operation.equals(Expr.Invert.class)) {
      return gives(parts.get(0), !outcome);
    } else if (top.operation.equals(Expr.Select.class)) {
      boolean against = parts.get(1).equals(Polynomial.ZERO) || parts.get(2).equals(Polynomial.ONE);
      return gives(parts.get(0), outcome != against)
          && gives(parts.get(1), outcome)
          && gives(parts.get(2), outcome);
    } else if (operator == null) {
      return false;
    } else if (operator.isComparison()) {
      return compares(operator, outcome, side(parts.get(0)), side(parts.get(1)));
    }
    return (operator.isLazy() || operator == Operator.AND || operator == Operator.OR)
        && parts.stream().allMatch(part -> gives(part, outcome));
  }

  private Polynomial side(Polynomial side) {
    return side.symbols().stream()
        .filter(part -> read.isOld(Polynomial.of(part)))
        .findAny()
        .map(s -> side.with(s, value))
        .orElse(side);
  }

  private boolean compares(Operator operator, boolean outcome, Polynomial left, Polynomial right) {
    Constant a = literal(left);
    Constant b = literal(right);
    if (a != null && b != null) {
      return a.apply(operator, b).filter(result -> (result.bits() != 0) == outcome).isPresent();
    }
    // A wave looks for the number of the last one, and a fill for anything but a blank.
    Operator fails = a == null && b == null ? Operator.NOT_EQUAL : Operator.EQUAL;
    return trustsHost
        && left.spread() == Symbol.Spread.FIXED
        && right.spread() == Symbol.Spread.FIXED
        && (outcome ? operator : operator.opposite()) != fails;
  }

  private static @Nullable Constant literal(Polynomial value) {
    Symbol only = value.asSymbol();
    return value.isConstant()
        ? Constant.of(value.constant())
        : only != null && only.operation instanceof Expr.Literal literal ? literal.value() : null;
  }
}
