package dev.kiln.compiler.ir;

import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A load, a store or an atomic, which both reads and writes.
 *
 * @param elements how many it covers, from the index on
 * @param inTile whether an operation on tiles makes it, or a lambda of one
 */
public record Touch(
    Memory memory,
    Expr index,
    int elements,
    boolean reads,
    boolean writes,
    boolean inTile,
    Origin origin) {

  /** In the order of the text. */
  public static List<Touch> all(List<Stmt> body) {
    List<Touch> all = new ArrayList<>();
    before(
        body,
        touch -> {
          all.add(touch);
          return List.of();
        });
    return all;
  }

  /** Puts code before each statement for those of its accesses that it goes on to make. */
  public static List<Stmt> before(List<Stmt> body, Function<Touch, List<Stmt>> code) {
    return before(body, false, code);
  }

  private static List<Stmt> before(
      List<Stmt> body, boolean inTile, Function<Touch, List<Stmt>> code) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt original : body) {
      List<Stmt> added = new ArrayList<>();
      original.expressions().forEach(value -> added.addAll(ofLoads(value, inTile, code)));
      if (original instanceof Stmt.Store s) {
        int elements = s.memory().elementsIn(s.value().type());
        added.addAll(
            code.apply(
                new Touch(s.memory(), s.index(), elements, false, true, inTile, s.origin())));
      } else if (original instanceof Stmt.Atomic a) {
        added.addAll(
            code.apply(new Touch(a.memory(), a.index(), 1, true, true, inTile, a.origin())));
      }
      Stmt statement =
          original.map(
              e -> e, nested -> before(nested, inTile || TileStep.of(original) != null, code));
      if (statement instanceof Stmt.Loop loop) {
        List<Stmt> head = Walk.concat(loop.head(), added);
        result.add(
            new Stmt.Loop(
                loop.label(), head, loop.test(), loop.body(), loop.step(), loop.unroll()));
      } else {
        result.addAll(added);
        result.add(statement);
      }
    }
    return result;
  }

  private static List<Stmt> ofLoads(Expr value, boolean inTile, Function<Touch, List<Stmt>> code) {
    List<Stmt> all = new ArrayList<>();
    List<Expr> operands = value.operands();
    for (int i = 0; i < operands.size(); i++) {
      List<Stmt> inner = ofLoads(operands.get(i), inTile, code);
      if (i > 0 && value.isLazy() && !inner.isEmpty()) {
        boolean otherwise =
            i == 2 || (value instanceof Expr.Binary lazy && lazy.operator() == Operator.OR_ELSE);
        Expr test = otherwise ? Build.invert(operands.get(0)) : operands.get(0);
        all.add(new Stmt.If(test, inner, List.of()));
      } else {
        all.addAll(inner);
      }
    }
    if (value instanceof Expr.Load l) {
      int elements = l.memory().elementsIn(l.type());
      all.addAll(
          code.apply(new Touch(l.memory(), l.index(), elements, true, false, inTile, l.origin())));
    }
    return all;
  }
}
