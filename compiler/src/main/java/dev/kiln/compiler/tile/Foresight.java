package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which values and ways through a body follow from the index and the launch's numbers alone. One
 * that moves with the element of a tile counts only if it does so in equal steps.
 */
final class Foresight {
  private final Set<Variable> unknown = new HashSet<>();
  private final Set<Variable> moving;

  /** The blocks and loops that data may end. */
  private final Set<Label> ended = new HashSet<>();

  /** The counters are the row and the column within a tile. */
  Foresight(List<Stmt> body, List<Variable> counters) {
    moving = new HashSet<>(counters);
    List<Stmt> all = Walk.statements(body);
    for (int before = -1; before < findings(); ) {
      before = findings();
      all.forEach(this::learn);
    }
  }

  static @Nullable Variable setBy(Stmt statement) {
    return statement instanceof Stmt.Declare declare
        ? declare.variable()
        : statement instanceof Stmt.Assign assign ? assign.variable() : null;
  }

  boolean knows(Expr value) {
    return isLinear(value)
        && !value.any(
            e ->
                e instanceof Expr.Load
                    || e.type().isHandle()
                    || (e instanceof Expr.Get get && unknown.contains(get.variable())));
  }

  boolean moves(Expr value) {
    return value.any(e -> e instanceof Expr.Get get && moving.contains(get.variable()));
  }

  /** Whether it is known which way a branch goes, or where a block or a loop ends. */
  boolean follows(Stmt statement) {
    return statement.expressions().stream().allMatch(this::knows)
        && !(statement instanceof Stmt.Block block && ended.contains(block.label()))
        && !(statement instanceof Stmt.Loop loop && ended.contains(loop.label()));
  }

  private int findings() {
    return unknown.size() + moving.size() + ended.size();
  }

  private void learn(Stmt statement) {
    Variable set = setBy(statement);
    List<Stmt> one = List.of(statement);
    if (set != null) {
      List<Expr> given = statement.expressions();
      if (given.stream().anyMatch(this::moves)) {
        moving.add(set);
      }
      boolean isName = statement instanceof Stmt.Declare && !set.mutable() && !given.isEmpty();
      if (!given.stream().allMatch(this::knows) || (moving.contains(set) && !isName)) {
        unknown.add(set);
      }
    } else if (statement.bodies().isEmpty()) {
      unknown.addAll(Walk.assigned(one));
    } else if (!follows(statement)) {
      Set<Variable> outlasting = Walk.assigned(one);
      outlasting.removeAll(Walk.declared(one));
      unknown.addAll(outlasting);
      for (Stmt jump : Walk.jumpsOut(one)) {
        if (jump instanceof Stmt.Break leave) {
          ended.add(leave.label());
        }
      }
    }
  }

  private boolean isLinear(Expr value) {
    if (!moves(value) || value instanceof Expr.Get) {
      return true;
    }
    if (!(value instanceof Expr.Binary binary) || value.type() != Primitive.INT) {
      return false;
    }
    Operator operator = binary.operator();
    return isLinear(binary.left())
        && isLinear(binary.right())
        && (operator == Operator.ADD
            || operator == Operator.SUBTRACT
            || (operator == Operator.SHIFT_LEFT && !moves(binary.right()))
            || (operator == Operator.MULTIPLY && !(moves(binary.left()) && moves(binary.right()))));
  }
}
