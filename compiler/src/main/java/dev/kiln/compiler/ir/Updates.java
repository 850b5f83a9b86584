package dev.kiln.compiler.ir;

import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.function.Function;

/** The meaning of a {@link Stmt.Atomic} with one operand, where nothing can interrupt it. */
public final class Updates {
  private Updates() {}

  /**
   * Swaps in an element's next value, an expression over its old one, until nothing interferes. The
   * atomic gives the place and takes the result.
   */
  public static List<Stmt> bySwapping(Stmt.Atomic place, Variable old, Expr next) {
    return bySwapping(place, old, List.of(), next);
  }

  /** The same, with statements that run in each attempt, before the expression. */
  public static List<Stmt> bySwapping(Stmt.Atomic place, Variable old, List<Stmt> work, Expr next) {
    Variable result = place.result();
    var seen = new Variable("seen", old.type(), true);
    var updated = new Variable("updated", old.type(), false);
    var label = new Label("retry");
    Expr zero = Build.zero(old.type());
    Function<List<Expr>, Stmt> swap =
        operands -> place.with(seen, AtomicOperation.COMPARE_AND_EXCHANGE, operands, place.index());
    return Walk.concat(
        List.of(
            new Stmt.Declare(seen, null),
            // This changes nothing, and unlike a load it cannot race.
            swap.apply(List.of(zero, zero)),
            new Stmt.Loop(
                label,
                List.of(),
                Build.TRUE,
                Walk.concat(
                    List.of(new Stmt.Declare(old, seen.get())),
                    work,
                    List.of(
                        new Stmt.Declare(updated, next),
                        Build.when(same(updated.get(), old.get()), new Stmt.Break(label)),
                        swap.apply(List.of(old.get(), updated.get())),
                        Build.when(same(seen.get(), old.get()), new Stmt.Break(label)))),
                List.of(),
                0)),
        result == null ? List.of() : List.of(new Stmt.Assign(result, seen.get())));
  }

  /** Whether two numbers have the same bits. */
  public static Expr same(Expr a, Expr b) {
    return Build.binary(Operator.EQUAL, Bits.of(a), Bits.of(b));
  }

  /** The element's new value. */
  public static Expr of(AtomicOperation operation, Expr old, Expr operand) {
    return switch (operation) {
      case ADD, ADD_IN_HALVES -> Build.binary(Operator.ADD, old, operand);
      case AND, AND_IN_HALVES -> Build.binary(Operator.AND, old, operand);
      case OR, OR_IN_HALVES -> Build.binary(Operator.OR, old, operand);
      case XOR, XOR_IN_HALVES -> Build.binary(Operator.XOR, old, operand);
      case MIN, MAX ->
          new Expr.Intrinsic(
              Builtins.math(operation.method(), (Primitive) old.type(), 2), List.of(old, operand));
      case EXCHANGE -> operand;
      case COMPARE_AND_EXCHANGE -> throw new IllegalArgumentException("It has two operands");
    };
  }
}
