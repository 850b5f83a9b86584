package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import java.util.List;

/**
 * Puts a store under the last test before it, so that {@code if (ok && v > a[k]) a[k] = v} and
 * {@code if (v <= a[k]) return; a[k] = v} show as updates.
 */
final class GuardedStores {
  private GuardedStores() {}

  static List<Stmt> expose(List<Stmt> body) {
    return Walk.rewrite(withoutExit(body, new Stmt.Return(null)), s -> List.of(expose(s)));
  }

  private static Stmt expose(Stmt statement) {
    if (statement instanceof Stmt.Loop loop) {
      List<Stmt> body = withoutExit(loop.body(), new Stmt.Continue(loop.label()));
      return loop.with(body, loop.unroll());
    } else if (statement instanceof Stmt.If branch
        && branch.otherwise().isEmpty()
        && branch.test() instanceof Expr.Binary both
        && both.operator() == Operator.AND_THEN
        && isTested(both.right(), branch.then())) {
      return Build.when(both.left(), new Stmt.If(both.right(), branch.then(), List.of()));
    }
    return statement;
  }

  private static List<Stmt> withoutExit(List<Stmt> body, Stmt exit) {
    int at = body.size() - 2;
    while (at >= 0 && body.get(at) instanceof Stmt.Declare) {
      at--;
    }
    if (at >= 0
        && body.get(at) instanceof Stmt.If branch
        && branch.then().equals(List.of(exit))
        && branch.otherwise().isEmpty()
        && body.get(body.size() - 1) instanceof Stmt.Store) {
      Stmt guarded =
          new Stmt.If(Build.invert(branch.test()), body.subList(at + 1, body.size()), List.of());
      return Walk.concat(body.subList(0, at), List.of(guarded));
    }
    return body;
  }

  /** Whether a test reads the memory that some statements write. */
  private static boolean isTested(Expr test, List<Stmt> body) {
    return test.any(e -> e instanceof Expr.Load load && Walk.written(body).contains(load.memory()));
  }
}
