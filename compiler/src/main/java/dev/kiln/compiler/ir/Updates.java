package dev.kiln.compiler.ir;

import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.Map;

/** The meaning of a {@link Stmt.Atomic} with one operand, where nothing can interrupt it. */
public final class Updates {
  private static final Map<String, Operator> OPERATORS =
      Map.of("add", Operator.ADD, "and", Operator.AND, "or", Operator.OR, "xor", Operator.XOR);

  private Updates() {}

  /** The element's new value. */
  public static Expr of(String operation, Expr old, Expr operand) {
    Operator operator = OPERATORS.get(operation);
    if (operator != null) {
      return Build.binary(operator, old, operand);
    }
    return operation.equals("exchange")
        ? operand
        : new Expr.Intrinsic(
            Builtins.math(operation, (Primitive) old.type(), 2), List.of(old, operand));
  }
}
