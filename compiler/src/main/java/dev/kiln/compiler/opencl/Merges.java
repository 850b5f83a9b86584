package dev.kiln.compiler.opencl;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.HashSet;
import java.util.Set;

/**
 * Finds the operators of one function that may join two values under opposite masks. With AVX-512,
 * LLVM makes one instruction of such a merge and a choice after it, and mixes up its operands.
 */
final class Merges {
  private final Set<Variable> masked = new HashSet<>();

  void noteValue(Variable variable, Expr value) {
    if (isMasked(value)) {
      masked.add(variable);
    }
  }

  boolean includes(Expr.Binary binary) {
    Expr a = binary.left();
    Expr b = binary.right();
    return (binary.type() == Primitive.INT || binary.type() == Primitive.LONG)
        && !(a instanceof Expr.Literal || b instanceof Expr.Literal)
        && switch (binary.operator()) {
          case OR, XOR -> isMasked(a) || isMasked(b);
          case ADD -> isMasked(a) && isMasked(b);
          default -> false;
        };
  }

  private boolean isMasked(Expr value) {
    if (value instanceof Expr.Binary binary) {
      // Shifts to and fro are a mask too.
      return binary.operator() == Operator.AND
          || (binary.operator().isShift()
              && binary.left() instanceof Expr.Binary inner
              && inner.operator().isShift()
              && inner.right().equals(binary.right()));
    } else if (value instanceof Expr.Call call) {
      return call.helper().body().stream()
          .flatMap(s -> s.expressions().stream())
          .anyMatch(e -> e instanceof Expr.Binary last && last.operator() == Operator.AND);
    }
    return (value instanceof Expr.Get get && masked.contains(get.variable()))
        || (value instanceof Expr.Convert convert && isMasked(convert.operand()));
  }
}
