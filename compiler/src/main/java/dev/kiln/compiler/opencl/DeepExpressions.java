package dev.kiln.compiler.opencl;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Hoister;
import dev.kiln.compiler.ir.Stmt;
import java.util.List;

/** Cuts deep expressions into named parts, since drivers' compilers take only 256 open brackets. */
final class DeepExpressions extends Hoister {
  /** Each level may be printed with several brackets, and a driver's macro may add more. */
  private static final int DEEPEST = 48;

  private DeepExpressions() {}

  static List<Stmt> cut(List<Stmt> body) {
    return new DeepExpressions().list(body);
  }

  @Override
  protected Expr expression(Expr whole) {
    if (!isDeeper(whole, DEEPEST)) {
      return whole;
    }
    Expr rest = operands(whole);
    return isDeeper(rest, DEEPEST) ? out.name("part", rest) : rest;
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
