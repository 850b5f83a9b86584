package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A store to one of several arrays is a branch, whose value was worked out before it from a choice
 * of loads. This gives each side its own value, so that an update shows as one.
 */
final class ChosenArrays {
  private ChosenArrays() {}

  static List<Stmt> separate(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    Map<Expr, Expr> recent = new HashMap<>();
    for (Stmt statement : body) {
      result.add(separate(statement.map(e -> e, ChosenArrays::separate), recent));
      if (!(statement instanceof Stmt.Declare declare)) {
        recent.clear();
      } else if (declare.value() != null && declare.value().any(Expr.Select.class::isInstance)) {
        recent.put(declare.variable().get(), declare.value());
      }
    }
    return result;
  }

  /** The map holds the values of the variables that were declared just before. */
  private static Stmt separate(Stmt statement, Map<Expr, Expr> recent) {
    if (statement instanceof Stmt.If branch
        && branch.then().size() == 1
        && branch.otherwise().size() == 1
        && branch.then().get(0) instanceof Stmt.Store store) {
      Expr value = recent.get(store.value());
      if (value != null
          && value.any(e -> e instanceof Expr.Select s && s.test().equals(branch.test()))) {
        return side(branch, store.value(), value);
      }
    }
    return statement;
  }

  private static Stmt side(Stmt statement, Expr name, Expr value) {
    if (statement instanceof Stmt.Store store && store.value().equals(name)) {
      return new Stmt.Store(
          store.memory(), value, store.index(), store.alignment(), store.origin());
    } else if (statement instanceof Stmt.If branch
        && branch.then().size() == 1
        && branch.otherwise().size() == 1) {
      return new Stmt.If(
          branch.test(),
          List.of(side(branch.then().get(0), name, given(branch.test(), true, value))),
          List.of(side(branch.otherwise().get(0), name, given(branch.test(), false, value))));
    }
    return statement;
  }

  private static Expr given(Expr test, boolean outcome, Expr value) {
    return value.rewrite(
        e ->
            e instanceof Expr.Select select && select.test().equals(test)
                ? (outcome ? select.then() : select.otherwise())
                : e);
  }
}
