package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Replaces variables such as {@code l = item.localId(0)} by their values. They then need no array
 * to cross a barrier, and the JIT sees that an index follows the loop over the items.
 */
final class Recompute {
  private static final int MOST_PARTS = 9;

  private Recompute() {}

  static List<Stmt> apply(List<Stmt> body) {
    Set<Variable> assigned = Walk.assigned(body);
    Map<Variable, Expr> values = new HashMap<>();
    for (Stmt.Declare declare : Walk.statements(body, Stmt.Declare.class)) {
      if (declare.value() != null && !assigned.contains(declare.variable())) {
        Expr value = replace(declare.value(), values);
        if (!value.any(part -> !isCheap(part)) && parts(value) <= MOST_PARTS) {
          values.put(declare.variable(), value);
        }
      }
    }
    return Walk.rewrite(
        Walk.mapExpressions(body, value -> replace(value, values)),
        statement ->
            statement instanceof Stmt.Declare declare && values.containsKey(declare.variable())
                ? List.of()
                : List.of(statement));
  }

  private static Expr replace(Expr value, Map<Variable, Expr> values) {
    return value.rewrite(
        part -> part instanceof Expr.Get get ? values.getOrDefault(get.variable(), part) : part);
  }

  private static boolean isCheap(Expr part) {
    return part instanceof Expr.Binary binary
        ? binary.type() == Primitive.INT
            && (!binary.operator().isDivision() || binary.right() instanceof Expr.Literal)
        : part instanceof Expr.Literal || part instanceof Expr.Id || part instanceof Expr.Host;
  }

  private static int parts(Expr value) {
    return 1 + value.operands().stream().mapToInt(Recompute::parts).sum();
  }
}
