package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Puts a store under the last test before it, so that {@code if (ok && v > a[k]) a[k] = v} and
 * {@code if (v <= a[k]) return; a[k] = v} show as updates.
 */
final class GuardedStores {
  private GuardedStores() {}

  static List<Stmt> expose(List<Stmt> body) {
    Map<Variable, Long> reads =
        Walk.expressions(body, Expr.Get.class).stream()
            .collect(Collectors.groupingBy(Expr.Get::variable, Collectors.counting()));
    return Walk.rewrite(
        withoutExit(oneTestEach(body, reads), new Stmt.Return(null)), s -> List.of(expose(s)));
  }

  /** Takes apart an exit under {@code a || b}, and an {@code a && b} whose b needs statements. */
  private static List<Stmt> oneTestEach(List<Stmt> body, Map<Variable, Long> reads) {
    List<Stmt> result = new ArrayList<>();
    for (int i = 0; i < body.size(); i++) {
      Stmt statement = body.get(i).map(e -> e, nested -> oneTestEach(nested, reads));
      if (statement instanceof Stmt.If branch && branch.otherwise().isEmpty()) {
        if (branch.test() instanceof Expr.Get get
            && reads.getOrDefault(get.variable(), 0L) == 1
            && i > 0
            && result.get(result.size() - 1) instanceof Stmt.If first
            && first.otherwise().equals(List.of(new Stmt.Assign(get.variable(), Build.FALSE)))
            && !first.then().isEmpty()
            && first.then().get(first.then().size() - 1) instanceof Stmt.Assign last
            && last.variable().equals(get.variable())
            && isTested(last.value(), branch.then())) {
          result.remove(result.size() - 1);
          List<Stmt> second = List.of(new Stmt.If(last.value(), branch.then(), List.of()));
          List<Stmt> work = first.then().subList(0, first.then().size() - 1);
          statement = new Stmt.If(first.test(), Walk.concat(work, second), List.of());
        } else if (branch.test() instanceof Expr.Binary either
            && either.operator() == Operator.OR_ELSE
            && branch.then().size() == 1
            && (branch.then().get(0) instanceof Stmt.Continue
                || branch.then().get(0) instanceof Stmt.Break
                || branch.then().get(0).equals(new Stmt.Return(null)))
            && isTested(either.right(), body.subList(i + 1, body.size()))) {
          result.add(new Stmt.If(either.left(), branch.then(), List.of()));
          statement = new Stmt.If(either.right(), branch.then(), List.of());
        }
      }
      result.add(statement);
    }
    return result;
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
    } else if (statement instanceof Stmt.If branch
        && branch.otherwise().isEmpty()
        && branch.test() instanceof Expr.Invert neither
        && neither.operand() instanceof Expr.Binary either
        && either.operator() == Operator.OR_ELSE
        && isTested(either.right(), branch.then())) {
      return Build.when(
          Build.invert(either.left()),
          new Stmt.If(Build.invert(either.right()), branch.then(), List.of()));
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
