package dev.kiln.compiler.adapt;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes the work-items of a kernel without groups take turns, so that they need no atomics. The
 * launch keeps its size, and most of its items do nothing.
 */
final class Turns {
  private Turns() {}

  /** The first item runs the body for each in turn. */
  static List<Stmt> inOneItem(Kernel kernel, List<Stmt> body) {
    List<Variable> turns =
        Stream.generate(() -> new Variable("turn", Primitive.INT, true))
            .limit(kernel.indexes())
            .toList();
    List<Stmt> all =
        List.of(
            withoutReturns(
                replace(
                    body,
                    Expr.Id.Kind.GLOBAL_ID,
                    id ->
                        id.dimension() < turns.size()
                            ? Build.binary(Operator.ADD, id, turns.get(id.dimension()).get())
                            : id)));
    for (int d = 0; d < kernel.indexes(); d++) {
      Expr count = new Expr.Id(Expr.Id.Kind.GLOBAL_SIZE, d);
      all = Build.count(turns.get(d), Build.ZERO, count, Build.ONE, 0, all);
    }
    Expr first =
        Build.binary(
            Operator.AND_THEN,
            isFirst(kernel, Expr.Id.Kind.GROUP_ID),
            isFirst(kernel, Expr.Id.Kind.LOCAL_ID));
    return List.of(new Stmt.If(first, all, List.of()));
  }

  /**
   * The first group does all the work, and then its items run the last part one after another.
   *
   * @param work it covers the range with any number of items
   */
  static List<Stmt> inOneGroup(Kernel kernel, List<Stmt> work, List<Stmt> last) {
    Expr item = Build.ZERO;
    Expr items = Build.ONE;
    for (int d = 0; d < kernel.indexes(); d++) {
      Expr id = new Expr.Id(Expr.Id.Kind.LOCAL_ID, d);
      item = Build.offset(item, Build.plain(Operator.MULTIPLY, id, items));
      items = Build.plain(Operator.MULTIPLY, new Expr.Id(Expr.Id.Kind.LOCAL_SIZE, d), items);
    }
    Expr works = isFirst(kernel, Expr.Id.Kind.GROUP_ID);
    var own = new Variable("own_turn", Primitive.INT, true);
    var turn = new Variable("turn", Primitive.INT, true);
    List<Stmt> narrowed =
        replace(
            work,
            Expr.Id.Kind.GLOBAL_SIZE,
            id -> new Expr.Id(Expr.Id.Kind.LOCAL_SIZE, id.dimension()));
    // Every group meets the barrier once at least, since PoCL mishandles one that may be skipped.
    return List.of(
        new Stmt.Declare(own, Build.integer(-1)),
        Build.when(
            works, withoutReturns(Walk.concat(narrowed, List.of(new Stmt.Assign(own, item))))),
        new Stmt.Declare(turn, Build.ZERO),
        new Stmt.Loop(
            new Label("turns"),
            List.of(
                new Stmt.If(Build.binary(Operator.EQUAL, turn.get(), own.get()), last, List.of()),
                new Stmt.Barrier(List.of()),
                new Stmt.Assign(turn, Build.offset(turn.get(), Build.ONE))),
            Build.binary(Operator.LESS, turn.get(), Build.select(works, items, Build.ONE)),
            List.of(),
            List.of(),
            0));
  }

  private static Expr isFirst(Kernel kernel, Expr.Id.Kind kind) {
    return IntStream.range(0, kernel.indexes())
        .mapToObj(d -> Build.binary(Operator.EQUAL, new Expr.Id(kind, d), Build.ZERO))
        .reduce(Build.TRUE, (a, b) -> Build.binary(Operator.AND_THEN, a, b));
  }

  private static List<Stmt> replace(
      List<Stmt> body, Expr.Id.Kind kind, Function<Expr.Id, Expr> replacement) {
    return Walk.rewriteExpressions(
        body, e -> e instanceof Expr.Id id && id.kind() == kind ? replacement.apply(id) : e);
  }

  private static Stmt withoutReturns(List<Stmt> body) {
    var label = new Label("work");
    return new Stmt.Block(label, Walk.returningTo(label, body));
  }
}
