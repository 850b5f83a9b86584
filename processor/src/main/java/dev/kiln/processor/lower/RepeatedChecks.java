package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Removes the checks of conditions that have been checked on every path to them. */
final class RepeatedChecks {
  private final Set<Expr> known = new HashSet<>();
  private final Deque<Expr> latest = new ArrayDeque<>();
  private final List<Site> certain = new ArrayList<>();

  /** Whether every work-item gets here, unless a check stops it. */
  private boolean reached = true;

  List<Stmt> remove(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      // A loop's test may lie behind a jump in its head.
      result.add(
          statement instanceof Stmt.Loop loop && !loop.head().isEmpty()
              ? statement.map(test -> aside(() -> expression(test)), this::nested)
              : statement.map(this::expression, this::nested));
      reached =
          reached
              && Walk.statements(List.of(statement)).stream()
                  .noneMatch(s -> s instanceof Stmt.Return || s instanceof Stmt.Fault);
    }
    return result;
  }

  /** The sites that every work-item reaches. */
  List<Site> certain() {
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
      if (checked.kind() == Expr.Checked.Kind.HOLDS && checked.limit().isStable()) {
        if (!known.add(checked.limit())) {
          return expression(checked.value());
        }
        latest.push(checked.limit());
      }
    } else if (expression instanceof Expr.Select select) {
      return new Expr.Select(
          expression(select.test()),
          aside(() -> expression(select.then())),
          aside(() -> expression(select.otherwise())));
    } else if (expression instanceof Expr.Binary lazy && lazy.operator().isLazy()) {
      return new Expr.Binary(
          lazy.operator(),
          expression(lazy.left()),
          aside(() -> expression(lazy.right())),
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
