package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A variable that a loop assigns. It guesses from the assignments which way the variable moves, and
 * makes the guess rest on its truth at the end of an iteration.
 */
final class Induction {
  private enum Trend {
    UP,
    DOWN,
    TO_ZERO,
    NONE
  }

  private final Bounds bounds;
  private final Variable variable;
  private final Trend trend;
  private final Need induction = Need.open();
  private final Known current;

  /** Replaces the variable's value before the loop by its value at the start of any iteration. */
  Induction(Bounds bounds, Variable variable, Stmt.Loop loop, State state) {
    this.bounds = bounds;
    this.variable = variable;
    List<Stmt> writes =
        Walk.statements(List.of(loop)).stream()
            .filter(s -> s.bodies().isEmpty() && Walk.assigned(List.of(s)).contains(variable))
            .toList();
    Set<Trend> trends = writes.stream().map(this::trend).collect(Collectors.toSet());
    trend = trends.size() == 1 ? trends.iterator().next() : Trend.NONE;
    Known first = Objects.requireNonNull(state.variables.get(variable));
    Bound low = bounds.low(first, state);
    Bound high = bounds.high(first, state);
    current =
        switch (trend) {
          case UP -> bounds.between(low.and(induction), bounds.greatest);
          case DOWN -> bounds.between(bounds.least, high.and(induction));
          case TO_ZERO ->
              bounds.between(
                  bounds.both(low, bounds.fixed(0), true),
                  bounds.both(high, bounds.fixed(0), false));
          case NONE -> bounds.any((Primitive) variable.type());
        };
    if (first.form().unknowns() > 0 && (trend == Trend.UP || trend == Trend.DOWN)) {
      Known moved = trend == Trend.UP ? current.minus(first, 0) : first.minus(current, 0);
      state.facts.add(new Known(moved.form(), moved.need().and(induction)));
    } else if (trend == Trend.UP && writes.size() == 1 && low.need().isPlausible()) {
      current.form().factors().firstKey().stride =
          stride(
              (Expr.Binary) writes.get(0).expressions().get(0),
              Walk.assigned(List.of(loop)),
              state);
    }
    state.variables.put(variable, current);
  }

  private Trend trend(Stmt write) {
    if (!(write instanceof Stmt.Assign assign
        && assign.value() instanceof Expr.Binary step
        && step.left().equals(variable.get()))) {
      return Trend.NONE;
    }
    long amount = step.right() instanceof Expr.Literal literal ? literal.value().bits() : 0;
    return switch (step.operator()) {
      case ADD -> amount < 0 ? Trend.DOWN : Trend.UP;
      case SUBTRACT -> Trend.DOWN;
      case MULTIPLY, SHIFT_LEFT -> Trend.UP;
      case SHIFT_RIGHT -> Trend.TO_ZERO;
      case DIVIDE -> amount > 0 ? Trend.TO_ZERO : Trend.NONE;
      default -> Trend.NONE;
    };
  }

  private @Nullable Bound stride(Expr.Binary step, Set<Variable> assigned, State state) {
    Expr amount = step.right();
    Known known =
        amount instanceof Expr.Literal literal
            ? Known.of(literal.value().bits())
            : amount instanceof Expr.Host
                ? bounds.exact(bounds.terms.leaf(amount))
                : amount instanceof Expr.Get get && !assigned.contains(get.variable())
                    ? state.variables.get(get.variable())
                    : null;
    return step.operator() != Operator.ADD
            || known == null
            || known.form().unknowns() > 0
            || amount.equals(Build.ONE)
        ? null
        : bounds.low(known, state).and(bounds.atLeast(known, 1, state));
  }

  /** Takes the state at the end of an iteration. */
  void verify(State state) {
    Known next = state.variables.get(variable);
    if (next == null) {
      induction.close(Need.of(bounds.terms.of(0)));
    } else if (trend == Trend.UP || trend == Trend.DOWN) {
      induction.close(
          bounds.atLeast(
              trend == Trend.UP ? next.minus(current, 0) : current.minus(next, 0), 0, state));
    }
  }
}
