package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The accesses that every work-item makes unless it faults. */
final class CertainAccesses {
  /** A load or a store of one element. */
  record Access(Memory memory, Expr index, boolean store) {}

  final Set<Access> accesses;
  private final Map<Variable, Expr> definitions = new HashMap<>();

  CertainAccesses(List<Stmt> body) {
    for (Stmt statement : Walk.statements(body)) {
      if (statement instanceof Stmt.Declare declare
          && !declare.variable().mutable()
          && declare.value() != null) {
        definitions.put(declare.variable(), declare.value());
      }
    }
    accesses = scan(body);
  }

  /** What a value is behind its checks and names. */
  Expr source(Expr value) {
    Expr inner =
        value instanceof Expr.Checked checked
            ? checked.value()
            : value instanceof Expr.Get get ? definitions.get(get.variable()) : null;
    return inner == null ? value : source(inner);
  }

  private Set<Access> scan(List<Stmt> body) {
    Set<Access> found = new LinkedHashSet<>();
    for (Stmt statement : body) {
      if (!(statement instanceof Stmt.Loop)) {
        statement.expressions().forEach(expression -> loads(expression, found));
      }
      if (statement instanceof Stmt.Store store
          && store.value().type().equals(store.memory().element().stored())) {
        found.add(new Access(store.memory(), source(store.index()), true));
      } else if (statement instanceof Stmt.If branch) {
        scan(branch.then()).stream().filter(scan(branch.otherwise())::contains).forEach(found::add);
      }
      if (Walk.has(List.of(statement), Stmt.Return.class)) {
        break;
      }
    }
    return found;
  }

  private void loads(Expr expression, Set<Access> found) {
    if (expression instanceof Expr.Load load) {
      found.add(new Access(load.memory(), source(load.index()), false));
    }
    boolean lazy =
        expression instanceof Expr.Select
            || (expression instanceof Expr.Binary binary && binary.operator().isLazy());
    expression.operands().stream()
        .limit(lazy ? 1 : Long.MAX_VALUE)
        .forEach(operand -> loads(operand, found));
  }
}
