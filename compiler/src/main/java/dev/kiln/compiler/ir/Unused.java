package dev.kiln.compiler.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes variables that nothing reads, and keeps the checks in their values. */
final class Unused {
  private Unused() {}

  static List<Stmt> remove(List<Stmt> body) {
    Set<Variable> live = live(body);
    return Walk.rewrite(
        body,
        statement -> {
          Variable target = target(statement);
          if (statement instanceof Stmt.Evaluate || (target != null && !live.contains(target))) {
            return statement.expressions().stream()
                .filter(Expr::canFault)
                .<Stmt>map(Stmt.Evaluate::new)
                .toList();
          } else if (statement instanceof Stmt.Atomic atomic && !live.contains(atomic.result())) {
            return List.of(
                atomic.with(null, atomic.operation(), atomic.operands(), atomic.index()));
          }
          return List.of(statement);
        });
  }

  private static @Nullable Variable target(Stmt statement) {
    return statement instanceof Stmt.Declare declare
        ? declare.variable()
        : statement instanceof Stmt.Assign assign ? assign.variable() : null;
  }

  private static Set<Variable> live(List<Stmt> body) {
    Map<Variable, List<Expr>> sources = new HashMap<>();
    Deque<Expr> needed = new ArrayDeque<>();
    for (Stmt statement : Walk.statements(body)) {
      if (statement instanceof Stmt.Exchange exchange && exchange.result() != null) {
        needed.add(exchange.result().get());
      }
      Variable target = target(statement);
      for (Expr value : statement.expressions()) {
        if (value.canFault() || (target == null && !(statement instanceof Stmt.Evaluate))) {
          needed.add(value);
        } else if (target != null) {
          sources.computeIfAbsent(target, unused -> new ArrayList<>()).add(value);
        }
      }
    }
    Set<Variable> live = new HashSet<>();
    while (!needed.isEmpty()) {
      Expr next = needed.pop();
      needed.addAll(
          next instanceof Expr.Get get && live.add(get.variable())
              ? sources.getOrDefault(get.variable(), List.of())
              : next.operands());
    }
    return live;
  }
}
