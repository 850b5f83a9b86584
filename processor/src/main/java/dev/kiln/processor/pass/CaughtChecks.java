package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Hoister;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Turns the checks that a try statement catches into statements that fault, in Java's order. */
public final class CaughtChecks extends Hoister {
  private final Predicate<Site> caught;

  /** The checks that the present statement has made on every path. */
  private Map<Expr, Expr> made = new HashMap<>();

  /** How many of its caught checks are still to come. */
  private int left;

  public CaughtChecks(Predicate<Site> caught) {
    this.caught = caught;
  }

  @Override
  protected Stmt statement(Stmt statement) {
    Stmt inner = statement.map(same -> same, this::list);
    made = new HashMap<>();
    left = inner.expressions().stream().mapToInt(this::count).sum();
    return left == 0
        ? inner
        : inner instanceof Stmt.Loop loop
            ? withTest(loop)
            : inner.map(this::expression, same -> same);
  }

  private int count(Expr whole) {
    return (whole instanceof Expr.Checked check && caught.test(check.site()) ? 1 : 0)
        + whole.operands().stream().mapToInt(this::count).sum();
  }

  private Stmt withTest(Stmt.Loop loop) {
    Emitter.Captured<Expr> test = branch(loop.test());
    return new Stmt.Loop(
        loop.label(),
        Walk.concat(loop.head(), test.statements()),
        test.value(),
        loop.body(),
        loop.step(),
        loop.unroll());
  }

  @Override
  protected Expr expression(Expr expression) {
    if (!(expression instanceof Expr.Checked check)) {
      return operands(expression);
    }
    int after = left - count(check);
    Expr value = made.get(check);
    value = value != null ? value : left == 0 ? check : guard(check);
    left = after;
    made.put(check, value);
    return value;
  }

  @Override
  protected Emitter.Captured<Expr> branch(Expr expression) {
    Map<Expr, Expr> before = new HashMap<>(made);
    Emitter.Captured<Expr> captured = super.branch(expression);
    made = before;
    return captured;
  }

  /**
   * The statement's other checks before them go first too, where the prover can still remove them.
   */
  private Expr guard(Expr.Checked check) {
    Expr limit = check.limit();
    if (check.kind() == Expr.Checked.Kind.HOLDS) {
      out.emit(
          caught.test(check.site())
              ? Build.when(
                  Build.invert(limit), new Stmt.Fault(check.site(), Build.ZERO, Build.ZERO))
              : new Stmt.Evaluate(
                  new Expr.Checked(check.kind(), Build.ZERO, limit, 1, check.site())));
      return expression(check.value());
    } else if (!caught.test(check.site())) {
      return out.name(
          check.kind() == Expr.Checked.Kind.INDEX ? "index" : "divisor",
          check.map(this::expression));
    }
    Expr value =
        out.name(
            check.kind() == Expr.Checked.Kind.INDEX ? "index" : "divisor",
            expression(check.value()));
    if (check.kind() == Expr.Checked.Kind.DIVISOR) {
      out.emit(
          Build.when(
              Build.binary(Operator.EQUAL, value, limit),
              new Stmt.Fault(check.site(), Build.ZERO, Build.ZERO)));
      return value;
    }
    out.emit(Build.when(outside(value, limit), new Stmt.Fault(check.site(), value, limit)));
    if (check.width() > 1) {
      out.emit(
          Build.when(
              outside(Build.binary(Operator.ADD, value, Build.integer(check.width() - 1)), limit),
              new Stmt.Fault(check.site(), limit, limit)));
    }
    return value;
  }

  /** Without the comparisons that NVIDIA's driver drops after an absolute value that overflowed. */
  private static Expr outside(Expr index, Expr length) {
    Expr after =
        Build.binary(Operator.SUBTRACT, Build.binary(Operator.SUBTRACT, length, Build.ONE), index);
    return Build.binary(Operator.LESS, Build.binary(Operator.OR, index, after), Build.ZERO);
  }
}
