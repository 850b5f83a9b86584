package dev.kiln.compiler.opencl;

import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.List;

/** Cuts deep expressions into named parts, since drivers' compilers take only 256 open brackets. */
final class DeepExpressions {
  /** Each level may be printed with several brackets, and a driver's macro may add more. */
  private static final int DEEPEST = 48;

  private final Emitter out = new Emitter();

  private DeepExpressions() {}

  static List<Stmt> cut(List<Stmt> body) {
    return new DeepExpressions().list(body);
  }

  private List<Stmt> list(List<Stmt> body) {
    return out.statements(() -> body.forEach(statement -> out.emit(statement(statement))));
  }

  private Stmt statement(Stmt statement) {
    if (!(statement instanceof Stmt.Loop loop)) {
      return statement.map(this::shallow, this::list);
    }
    Emitter.Captured<Expr> test = branch(loop.test());
    return new Stmt.Loop(
        loop.label(),
        Walk.concat(list(loop.head()), test.statements()),
        test.value(),
        list(loop.body()),
        list(loop.step()),
        loop.unroll());
  }

  private Expr shallow(Expr whole) {
    if (!isDeeper(whole, DEEPEST)) {
      return whole;
    }
    Expr rest;
    if (whole instanceof Expr.Select select) {
      rest = out.choose(shallow(select.test()), branch(select.then()), branch(select.otherwise()));
    } else if (whole instanceof Expr.Binary binary && binary.operator().isLazy()) {
      rest = out.lazy(binary.operator(), shallow(binary.left()), branch(binary.right()));
    } else {
      rest = whole.map(this::shallow);
    }
    return isDeeper(rest, DEEPEST) ? out.name("part", rest) : rest;
  }

  private Emitter.Captured<Expr> branch(Expr expression) {
    return out.capture(() -> shallow(expression));
  }

  private static boolean isDeeper(Expr expression, int levels) {
    for (Expr operand : expression.operands()) {
      if (levels == 0 || isDeeper(operand, levels - 1)) {
        return true;
      }
    }
    return false;
  }
}
