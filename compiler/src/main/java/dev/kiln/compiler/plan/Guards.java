package dev.kiln.compiler.plan;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Hoister;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.Operator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the checks in expressions into statements that fault, in Java's order. */
public final class Guards extends Hoister {
  /** Whether an index is negative or not below a length, in one comparison. */
  public static final Builtin NOT_BELOW = Builtins.internal("notBelow");

  /**
   * The same without a comparison that a driver recognises. NVIDIA's drops an unsigned one after a
   * signed one of the same operands, and drops {@code a < 0} after an absolute value that
   * overflowed.
   */
  private static final Builtin OUT_OF_BOUNDS = Builtins.internal("outside");

  /** The checks that the present statement has made on every path. */
  private Map<Expr, Expr> made = new HashMap<>();

  private final @Nullable DeferredChecks deferred;

  private Guards(@Nullable DeferredChecks deferred) {
    this.deferred = deferred;
  }

  static List<Stmt> expand(List<Stmt> body) {
    return new Guards(null).list(body);
  }

  /** Notes failed checks instead of faulting at once. */
  static List<Stmt> defer(List<Stmt> body, DeferredChecks deferred) {
    return new Guards(deferred).list(body);
  }

  /** The test of an index that the kernel computed. */
  static Expr outOfBounds(Expr index, Expr length) {
    return new Expr.Intrinsic(OUT_OF_BOUNDS, List.of(index, length));
  }

  static Expr notBelow(Expr index, Expr length) {
    return new Expr.Intrinsic(NOT_BELOW, List.of(index, length));
  }

  @Override
  protected Stmt statement(Stmt statement) {
    made = new HashMap<>();
    return super.statement(statement);
  }

  // A guard changes nothing, so the operands before it need not be held.
  @Override
  protected Expr expression(Expr expression) {
    if (expression instanceof Expr.Checked checked) {
      Expr value = made.get(checked);
      value = value != null ? value : guard(checked);
      made.put(checked, value);
      return value;
    }
    return operands(expression);
  }

  @Override
  protected Emitter.Captured<Expr> branch(Expr expression) {
    Map<Expr, Expr> before = new HashMap<>(made);
    Emitter.Captured<Expr> captured = super.branch(expression);
    made = before;
    return captured;
  }

  private Expr guard(Expr.Checked checked) {
    Expr limit = checked.limit();
    if (checked.kind() == Expr.Checked.Kind.HOLDS) {
      out.emit(
          Build.when(Build.invert(limit), new Stmt.Fault(checked.site(), Build.ZERO, Build.ZERO)));
      return expression(checked.value());
    }
    boolean index = checked.kind() == Expr.Checked.Kind.INDEX;
    Expr raw = expression(checked.value());
    // A literal divisor here is zero, which a driver warns of unless it is in a variable.
    Expr value =
        raw.isAtom() && !(raw instanceof Expr.Literal)
            ? raw
            : out.name(index ? "index" : "divisor", raw);
    if (deferred != null) {
      return deferred.note(checked, value, out);
    } else if (!index) {
      out.emit(
          Build.when(
              Build.binary(Operator.EQUAL, value, limit),
              new Stmt.Fault(checked.site(), Build.ZERO, Build.ZERO)));
    } else if (checked.width() == 1) {
      out.emit(Build.when(outOfBounds(value, limit), new Stmt.Fault(checked.site(), value, limit)));
    } else {
      Expr last = Build.binary(Operator.ADD, value, Build.integer(checked.width() - 1));
      out.emit(
          Build.when(
              Build.binary(Operator.OR_ELSE, outOfBounds(value, limit), outOfBounds(last, limit)),
              new Stmt.Fault(
                  checked.site(), Build.select(outOfBounds(value, limit), value, limit), limit)));
    }
    return value;
  }
}
