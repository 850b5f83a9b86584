package dev.kiln.compiler.merge;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Copies statements with variables of their own, and folds constants and second names. */
public final class Copier {
  private final Map<Expr, Expr> replacements;

  private Copier(Map<Expr, Expr> replacements) {
    this.replacements = new HashMap<>(replacements);
  }

  /** The map gives values for scalars of the host, and for variables that the body only reads. */
  public static List<Stmt> copy(List<Stmt> body, Map<Expr, Expr> known) {
    return new Copier(known).list(body);
  }

  /** A statement that sets another variable in place of its own. */
  static Stmt setting(Stmt statement, UnaryOperator<Variable> other) {
    if (statement instanceof Stmt.Declare declare) {
      return new Stmt.Declare(other.apply(declare.variable()), declare.value());
    } else if (statement instanceof Stmt.Assign assign) {
      return new Stmt.Assign(other.apply(assign.variable()), assign.value());
    }
    return statement instanceof Stmt.Atomic atomic && atomic.result() != null
        ? atomic.with(
            other.apply(atomic.result()), atomic.operation(), atomic.operands(), atomic.index())
        : statement;
  }

  private List<Stmt> list(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt original : body) {
      Stmt statement = original.map(e -> e.rewrite(this::part), this::list);
      if (statement instanceof Stmt.Declare declare) {
        Variable old = declare.variable();
        if (!old.mutable() && declare.value() != null && needsNoName(declare.value())) {
          replacements.put(old.get(), declare.value());
          continue;
        }
        replacements.put(old.get(), new Variable(old.name(), old.type(), old.mutable()).get());
      }
      result.add(
          setting(
              statement,
              old -> replacements.get(old.get()) instanceof Expr.Get get ? get.variable() : old));
    }
    return result;
  }

  private static boolean needsNoName(Expr value) {
    return value instanceof Expr.Literal
        || (value instanceof Expr.Get && value.isStable())
        || (value instanceof Expr.Component component && needsNoName(component.record()));
  }

  private Expr part(Expr part) {
    if (part.isAtom()) {
      return replacements.getOrDefault(part, part);
    }
    Expr first = part.operands().stream().findFirst().orElse(part);
    if (!(first instanceof Expr.Literal)) {
      return part;
    } else if (part instanceof Expr.Binary binary) {
      Expr folded = Build.binary(binary.operator(), first, binary.right());
      return binary.isLazy() || folded instanceof Expr.Literal ? folded : part;
    } else if (part instanceof Expr.Select select) {
      return Build.select(first, select.then(), select.otherwise());
    }
    return part instanceof Expr.Invert ? Build.invert(first) : part;
  }
}
