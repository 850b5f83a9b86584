package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Definitions;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The accesses that every work-item makes unless it faults. */
final class CertainAccesses {
  /** A load or a store of one element. */
  record Access(Memory memory, Expr index, boolean store) {}

  final Set<Access> accesses;
  final Definitions names;

  CertainAccesses(List<Stmt> body) {
    names = new Definitions(body);
    accesses = scan(body);
  }

  private Set<Access> scan(List<Stmt> body) {
    Set<Access> found = new LinkedHashSet<>();
    for (Stmt statement : body) {
      if (!(statement instanceof Stmt.Loop)) {
        statement.expressions().forEach(expression -> loads(expression, found));
      }
      if (statement instanceof Stmt.Store store
          && store.value().type().equals(store.memory().element().stored())) {
        found.add(new Access(store.memory(), names.source(store.index()), true));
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
      found.add(new Access(load.memory(), names.source(load.index()), false));
    }

    expression.operands().stream()
        .limit(expression.isLazy() ? 1 : Long.MAX_VALUE)
        .forEach(operand -> loads(operand, found));
  }
}
