package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Gives each value of a variable its own name, if it starts as an element and changes only in a
 * straight line. So {@code int c = a[k]; c++; a[k] = c;} shows as an update.
 */
final class Renaming {
  private Renaming() {}

  static List<Stmt> apply(List<Stmt> body) {
    Set<Variable> nested = new HashSet<>();
    body.stream()
        .filter(statement -> !(statement instanceof Stmt.Assign))
        .forEach(statement -> nested.addAll(Walk.assigned(List.of(statement))));
    Map<Variable, Expr> names = new HashMap<>();
    UnaryOperator<Expr> rename =
        value ->
            value.rewrite(
                e -> e instanceof Expr.Get get ? names.getOrDefault(get.variable(), e) : e);
    List<Stmt> result = new ArrayList<>();
    for (Stmt original : body) {
      Stmt statement =
          names.isEmpty() ? original : Walk.mapExpressions(List.of(original), rename).get(0);
      if (statement instanceof Stmt.Declare declare
          && declare.variable().mutable()
          && declare.value() instanceof Expr.Load
          && !nested.contains(declare.variable())) {
        names.put(declare.variable(), declare.variable().get());
      } else if (statement instanceof Stmt.Assign assign && names.containsKey(assign.variable())) {
        var next = new Variable(assign.variable().name(), assign.variable().type(), false);
        names.put(assign.variable(), next.get());
        statement = new Stmt.Declare(next, assign.value());
      }
      // The variables of a loop's head outlive it, so that is left alone.
      result.add(
          statement instanceof Stmt.Loop loop
              ? loop.with(apply(loop.body()), loop.unroll())
              : statement.map(e -> e, Renaming::apply));
    }
    return result;
  }
}
