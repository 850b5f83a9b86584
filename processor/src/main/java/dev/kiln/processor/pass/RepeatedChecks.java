package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Removes the checks of conditions that have been checked or tested on every path to them. */
public final class RepeatedChecks {
  private final Set<Expr> known = new HashSet<>();
  private final Deque<Expr> latest = new ArrayDeque<>();
  private final List<Site> certain = new ArrayList<>();

  /** Whether every work-item gets here, unless a check stops it. */
  private boolean reached = true;

  public List<Stmt> remove(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      if (statement instanceof Stmt.Loop) {
        forget(statement);
      }
      result.add(statement(statement));
      if (statement instanceof Stmt.Assign) {
        forget(statement);
      }
      reached =
          reached
              && Walk.statements(List.of(statement)).stream()
                  .noneMatch(s -> s instanceof Stmt.Return || s instanceof Stmt.Fault);
    }
    return result;
  }

  private Stmt statement(Stmt statement) {
    if (statement instanceof Stmt.If branch) {
      Expr opposite = Build.invert(branch.test());
      var done =
          new Stmt.If(
              expression(branch.test()),
              given(branch.test(), () -> remove(branch.then())),
              given(opposite, () -> remove(branch.otherwise())));
      if (branch.otherwise().isEmpty() && !Walk.fallsThrough(branch.then())) {
        learn(opposite);
      }
      return done;
    } else if (statement instanceof Stmt.Loop loop) {
      // Its test may lie behind a jump in its head.
      return new Stmt.Loop(
          loop.label(),
          nested(loop.head()),
          loop.head().isEmpty() ? expression(loop.test()) : aside(() -> expression(loop.test())),
          given(loop.test(), () -> remove(loop.body())),
          nested(loop.step()),
          loop.unroll());
    }
    return statement.map(this::expression, this::nested);
  }

  private void forget(Stmt statement) {
    if (!known.isEmpty()) {
      Walk.assigned(List.of(statement)).forEach(variable -> known.remove(variable.get()));
    }
  }

  private void learn(Expr fact) {
    if (fact instanceof Expr.Binary both && both.operator() == Operator.AND_THEN) {
      learn(both.left());
      learn(both.right());
    } else if (fact instanceof Expr.Invert not
        && not.operand() instanceof Expr.Binary either
        && either.operator() == Operator.OR_ELSE) {
      learn(Build.invert(either.left()));
      learn(Build.invert(either.right()));
    } else if ((fact instanceof Expr.Get || fact.isStable()) && known.add(fact)) {
      latest.push(fact);
    }
  }

  private boolean holds(Expr condition) {
    return known.contains(condition)
        || (condition instanceof Expr.Binary either
            && either.operator() == Operator.OR_ELSE
            && known.contains(either.right()));
  }

  private <T> T given(Expr fact, Supplier<T> step) {
    return aside(
        () -> {
          learn(fact);
          return step.get();
        });
  }

  /** The sites that every work-item reaches. */
  public List<Site> certain() {
    return certain;
  }

  private List<Stmt> nested(List<Stmt> body) {
    return aside(() -> remove(body));
  }

  private Expr expression(Expr expression) {
    if (expression instanceof Expr.Checked checked) {
      if (reached) {
        certain.add(checked.site());
      }
      if (checked.kind() == Expr.Checked.Kind.HOLDS) {
        if (holds(checked.limit())) {
          return expression(checked.value());
        }
        learn(checked.limit());
      }
    } else if (expression instanceof Expr.Select select) {
      return new Expr.Select(
          expression(select.test()),
          given(select.test(), () -> expression(select.then())),
          given(Build.invert(select.test()), () -> expression(select.otherwise())));
    } else if (expression instanceof Expr.Binary lazy && lazy.operator().isLazy()) {
      return new Expr.Binary(
          lazy.operator(),
          expression(lazy.left()),
          given(
              lazy.operator() == Operator.AND_THEN ? lazy.left() : Build.invert(lazy.left()),
              () -> expression(lazy.right())),
          lazy.plain(),
          lazy.type());
    }
    return expression.map(this::expression);
  }

  /** Works on code that may be skipped, so that nothing learnt there holds afterwards. */
  private <T> T aside(Supplier<T> step) {
    boolean before = reached;
    int count = latest.size();
    reached = false;
    T result = step.get();
    reached = before;
    while (latest.size() > count) {
      known.remove(latest.pop());
    }
    return result;
  }
}
