package dev.kiln.compiler.ir;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.List;

/** The meaning of an {@link Stmt.Exchange}, for devices whose lanes cannot reach each other. */
public final class Exchanges {
  private static final Position ALIKE =
      new Position(Type.KILN + "PeerShape", "alike", "PeerShape.java", 1, 0);
  private static final Helper ALIKE_INT = identity(Primitive.INT);
  private static final Helper ALIKE_LONG = identity(Primitive.LONG);

  private Exchanges() {}

  /** An int or a long, marked as the same for all lanes of a subgroup. */
  public static Expr alike(Expr value) {
    return new Expr.Call(value.type() == Primitive.LONG ? ALIKE_LONG : ALIKE_INT, List.of(value));
  }

  public static boolean isAlike(Expr value) {
    return value instanceof Expr.Call call && call.helper().at().equals(ALIKE);
  }

  private static Helper identity(Primitive type) {
    var value = new Variable("value", type, false);
    return new Helper(List.of(value), type, List.of(new Stmt.Return(value.get())), ALIKE);
  }

  /** Replaces each one by barriers and accesses of its scratch memory. */
  public static List<Stmt> inLocalMemory(List<Stmt> body) {
    return Walk.rewrite(
        body, s -> s instanceof Stmt.Exchange exchange ? expand(exchange) : List.of(s));
  }

  /** Every item of a group offers a value, and then takes a result made from the offers. */
  public static List<Stmt> offer(
      Memory scratch, Expr item, Expr value, Stmt take, List<Position> trail) {
    return List.of(
        Build.store(scratch, item, value),
        new Stmt.Barrier(trail, false, false),
        take,
        new Stmt.Barrier(trail, false, false));
  }

  private static List<Stmt> expand(Stmt.Exchange exchange) {
    Variable result = exchange.result();
    if (result == null) {
      return List.of(new Stmt.Barrier(exchange.trail()));
    }
    Memory scratch = exchange.scratch();
    Expr first = Build.binary(Operator.AND, exchange.item(), Build.integer(-exchange.width()));
    Expr offered = exchange.operands().get(0);
    Expr taken = Build.ZERO;
    if (exchange.kind() == Stmt.Exchange.Kind.SHUFFLE) {
      taken = Build.load(scratch, Build.offset(first, exchange.operands().get(1)));
    } else {
      offered = Build.select(offered, Build.ONE, Build.ZERO);
      for (int lane = 0; lane < exchange.width(); lane++) {
        Expr vote = Build.load(scratch, Build.offset(first, Build.integer(lane)));
        taken =
            Build.binary(
                Operator.OR, taken, Build.binary(Operator.SHIFT_LEFT, vote, Build.integer(lane)));
      }
    }
    return offer(
        scratch, exchange.item(), offered, new Stmt.Assign(result, taken), exchange.trail());
  }
}
