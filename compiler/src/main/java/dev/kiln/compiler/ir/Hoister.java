package dev.kiln.compiler.ir;

import java.util.List;

/** A pass that moves parts of expressions into statements, which run only where the parts did. */
public abstract class Hoister {
  protected final Emitter out = new Emitter();

  /** What is left of an expression, once its statements are emitted. */
  protected abstract Expr expression(Expr expression);

  /** The same for an expression that may be skipped. */
  protected Emitter.Captured<Expr> branch(Expr expression) {
    return out.capture(() -> expression(expression));
  }

  protected Stmt statement(Stmt statement) {
    if (!(statement instanceof Stmt.Loop loop)) {
      return statement.map(this::expression, this::list);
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

  public final List<Stmt> list(List<Stmt> body) {
    return out.statements(() -> body.forEach(statement -> out.emit(statement(statement))));
  }

  /** Applies the pass to each operand. */
  protected final Expr operands(Expr whole) {
    if (whole instanceof Expr.Select select) {
      return out.choose(
          expression(select.test()), branch(select.then()), branch(select.otherwise()));
    }
    return whole instanceof Expr.Binary binary && binary.isLazy()
        ? out.lazy(binary.operator(), expression(binary.left()), branch(binary.right()))
        : whole.map(this::expression);
  }
}
