package dev.kiln.compiler.ir;

import dev.kiln.compiler.type.Type;

/** How a kernel's results are combined: {@code combined} is an expression over left and right. */
public record Reducer(Type type, Expr identity, Variable left, Variable right, Expr combined) {
  public Expr combine(Expr a, Expr b) {
    return combined.rewrite(e -> e.equals(left.get()) ? a : e.equals(right.get()) ? b : e);
  }
}
