package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Fits the body of one work-item to a launch, whose size is padded to whole groups. */
final class RangeFrame {
  /** About as many items as a large GPU runs at once. */
  private static final int MOST_STRIDING = 1 << 17;

  /** The time that items take to swap at one address grows with the square of their number. */
  private static final int MOST_SWAPPING = 1 << 13;

  private RangeFrame() {}

  /** Sends the items past the range away, after the declarations of the indexes. */
  static List<Stmt> guarded(Kernel kernel, List<Stmt> item) {
    List<Stmt> body = Tidy.tidy(item);
    Map<Expr, Expr> names = new HashMap<>();
    int declared = 0;
    while (declared < body.size()
        && body.get(declared) instanceof Stmt.Declare index
        && index.value() instanceof Expr.Id id) {
      names.put(id, index.variable().get());
      declared++;
    }
    Expr past = Build.FALSE;
    for (int d = 0; d < kernel.indexes(); d++) {
      Expr id = new Expr.Id(Expr.Id.Kind.GLOBAL_ID, d);
      past =
          Build.binary(
              Operator.OR_ELSE,
              past,
              Guards.notBelow(names.getOrDefault(id, id), Expr.Host.range(Expr.Host.Kind.END, d)));
    }
    return Walk.concat(
        body.subList(0, declared),
        List.of(Build.when(past, new Stmt.Return(null))),
        body.subList(declared, body.size()));
  }

  /**
   * Has the first items stride over the whole range, so that few private totals are left. Any
   * number of items will do.
   */
  static List<Stmt> strided(Kernel kernel, List<Stmt> before, List<Stmt> item, List<Stmt> after) {
    var out = new Emitter();
    return out.statements(
        () -> {
          List<Expr> indexes = new ArrayList<>();
          List<Variable> turns = new ArrayList<>();
          List<Expr> counts = new ArrayList<>();
          Expr room =
              Build.integer(Walk.has(after, Stmt.Loop.class) ? MOST_SWAPPING : MOST_STRIDING);
          for (int d = 0; d < kernel.indexes(); d++) {
            Expr id = new Expr.Id(Expr.Id.Kind.GLOBAL_ID, d);
            Expr size = Expr.Host.range(Expr.Host.Kind.SIZE, d);
            Expr stride =
                out.name("stride", min(min(size, room), new Expr.Id(Expr.Id.Kind.GLOBAL_SIZE, d)));
            Expr first =
                out.name(
                    "first",
                    Build.binary(Operator.SUBTRACT, id, Expr.Host.range(Expr.Host.Kind.ORIGIN, d)));
            out.emit(Build.when(Guards.notBelow(first, stride), new Stmt.Return(null)));
            Expr later =
                Build.plain(
                    Operator.SUBTRACT, Build.plain(Operator.SUBTRACT, size, Build.ONE), first);
            counts.add(
                out.name(
                    "turns", Build.offset(Build.plain(Operator.DIVIDE, later, stride), Build.ONE)));
            turns.add(new Variable("turn", Primitive.INT, true));
            indexes.add(
                Build.offset(id, Build.plain(Operator.MULTIPLY, turns.get(d).get(), stride)));
            room = Build.plain(Operator.DIVIDE, room, stride);
          }
          List<Stmt> body = at(indexes, withoutReturns(item, value -> List.of()));
          for (int d = 0; d < kernel.indexes(); d++) {
            body = Build.count(turns.get(d), Build.ZERO, counts.get(d), Build.ONE, 0, body);
          }
          out.emitAll(Walk.concat(before, body, after));
        });
  }

  /** Gives each index a whole group. */
  static List<Stmt> byGroups(Kernel kernel, List<Stmt> thread) {
    return Walk.rewriteExpressions(
        thread,
        e ->
            !(e instanceof Expr.Id id && id.kind() == Expr.Id.Kind.GLOBAL_ID)
                ? e
                : id.dimension() >= kernel.indexes()
                    ? Build.ZERO
                    : Build.offset(
                        Expr.Host.range(Expr.Host.Kind.ORIGIN, id.dimension()),
                        new Expr.Id(Expr.Id.Kind.GROUP_ID, id.dimension())));
  }

  private static Expr min(Expr a, Expr b) {
    // A size that was padded past the greatest int counts as large.
    return Build.select(Guards.notBelow(b, a), a, b);
  }

  /** A body that ends by reaching its end, after doing something with its result if it has one. */
  static List<Stmt> withoutReturns(List<Stmt> body, Function<Expr, List<Stmt>> withResult) {
    var label = new Label("item");
    return List.of(
        new Stmt.Block(
            label,
            Walk.rewrite(
                body,
                statement ->
                    !(statement instanceof Stmt.Return end)
                        ? List.of(statement)
                        : Walk.concat(
                            end.value() == null ? List.of() : withResult.apply(end.value()),
                            List.of(new Stmt.Break(label))))));
  }

  /** The body for the given indexes in place of the work-item's own. */
  static List<Stmt> at(List<Expr> indexes, List<Stmt> body) {
    return Walk.rewriteExpressions(
        body,
        e ->
            !(e instanceof Expr.Id id)
                ? e
                : id.dimension() < indexes.size() ? indexes.get(id.dimension()) : Build.ZERO);
  }
}
