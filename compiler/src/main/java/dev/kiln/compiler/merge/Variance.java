package dev.kiln.compiler.merge;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds in which dimensions each variable differs between items, and the statements that lanes
 * cannot run together. A set of dimensions has a bit for each.
 */
final class Variance {
  private static final int ALL = 7;

  private final int merged;
  private final @Nullable Label bail;
  private final Set<Variable> declared;
  private final Map<Variable, Integer> variables = new HashMap<>();

  /** The loops and blocks that lanes leave at different times. */
  private final Set<Label> ragged = new HashSet<>();

  private boolean changed = true;

  /**
   * Studies a body.
   *
   * @param bail the label to which all lanes go if one does; without one, only the flow of values
   *     is followed, as if every branch were taken together
   */
  Variance(List<Stmt> body, Merge merge, @Nullable Label bail) {
    merged = (merge.x() > 1 ? 1 : 0) | (merge.y() > 1 ? 2 : 0) | (merge.z() > 1 ? 4 : 0);
    this.bail = bail;
    declared = Walk.declared(body);
    while (changed) {
      changed = false;
      scan(body);
    }
  }

  private void scan(List<Stmt> body) {
    for (Stmt statement : body) {
      if (!statement.bodies().isEmpty() && (bail == null || !isApart(statement))) {
        statement.bodies().forEach(this::scan);
        continue;
      }
      int dimensions = of(statement);
      for (Variable variable : set(statement)) {
        changed |= of(variable) != dimensions;
        variables.put(variable, dimensions);
      }
      if ((dimensions & merged) != 0) {
        changed |= ragged.addAll(targets(statement));
      }
    }
  }

  /** Whether each lane runs it by itself, as it does any statement that holds no others. */
  boolean isApart(Stmt statement) {
    if (statement instanceof Stmt.If branch) {
      // Apart, the loads of a simple branch can be shared with those round it.
      boolean simple = !Walk.has(List.of(branch), Stmt.Loop.class) && targets(branch).isEmpty();
      return simple ? varies(branch.test()) : variesByLane(branch.test());
    } else if (statement instanceof Stmt.Loop loop) {
      return variesByLane(loop.test()) || ragged.contains(loop.label());
    }
    return !(statement instanceof Stmt.Block block) || ragged.contains(block.label());
  }

  boolean varies(Expr value) {
    return of(value) != 0;
  }

  boolean variesByLane(Expr value) {
    return (of(value) & merged) != 0;
  }

  /** Whether the body declares it. The lanes share any other, and set it in their order. */
  boolean isOwn(Variable variable) {
    return declared.contains(variable);
  }

  /** Whether the items of a group differ in it. */
  static boolean isOwn(Expr.Id id) {
    return id.kind() == Expr.Id.Kind.GLOBAL_ID || id.kind() == Expr.Id.Kind.LOCAL_ID;
  }

  int of(Variable variable) {
    return isOwn(variable) ? variables.getOrDefault(variable, 0) : ALL;
  }

  /** The dimensions in which a statement that is apart must be repeated. */
  int of(Stmt statement) {
    int dimensions = 0;
    for (Stmt part : Walk.statements(List.of(statement))) {
      dimensions |= Mergeable.isEffect(part) && !(part instanceof Stmt.Barrier) ? ALL : 0;
      for (Expr value : part.expressions()) {
        dimensions |= of(value);
      }
    }
    for (Variable variable : set(statement)) {
      dimensions |= of(variable);
    }
    return dimensions;
  }

  private int of(Expr value) {
    if (value instanceof Expr.Id id) {
      return isOwn(id) ? 1 << id.dimension() : 0;
    } else if (value instanceof Expr.Get get) {
      return of(get.variable());
    }
    int dimensions =
        value instanceof Expr.Load load && load.memory().space() == Memory.Space.PRIVATE ? ALL : 0;
    for (Expr operand : value.operands()) {
      dimensions |= of(operand);
    }
    return dimensions;
  }

  private static Set<Variable> set(Stmt statement) {
    Set<Variable> set = Walk.declared(List.of(statement));
    set.addAll(Walk.assigned(List.of(statement)));
    return set;
  }

  private List<Label> targets(Stmt statement) {
    return Walk.jumpsOut(List.of(statement)).stream()
        .flatMap(
            jump -> jump instanceof Stmt.Break leave ? Stream.of(leave.label()) : Stream.empty())
        .filter(label -> !label.equals(bail))
        .toList();
  }
}
