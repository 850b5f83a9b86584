package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.List;
import java.util.Set;

/**
 * Statements without a sync point, which each item runs before the next item starts. No jump leaves
 * them but a return, which marks an item that has dropped out and so no longer follows the
 * variables that the others agree on.
 *
 * @param once whether the first item can run them for the whole group
 */
record Region(List<Stmt> body, boolean once) {

  Set<Variable> declared() {
    return Walk.declared(body);
  }

  Set<Variable> written() {
    Set<Variable> written = Walk.assigned(body);
    for (Stmt.Declare declare : Walk.statements(body, Stmt.Declare.class)) {
      if (declare.value() != null) {
        written.add(declare.variable());
      }
    }
    return written;
  }

  /** The variables that it reads or writes. */
  Set<Variable> used() {
    Set<Variable> used = written();
    Walk.expressions(body, Expr.Get.class).forEach(get -> used.add(get.variable()));
    return used;
  }

  Set<Memory> memories() {
    Set<Memory> memories = Walk.accessed(body);
    Walk.expressions(body, Expr.Row.class).forEach(row -> memories.add(row.memory()));
    return memories;
  }
}
