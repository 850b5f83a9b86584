package dev.kiln.compiler.ir;

import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Collects statements, and keeps expressions that were made before them in their order. */
public final class Emitter {
  private List<Stmt> out = new ArrayList<>();
  private final Map<Variable, Expr> definitions = new HashMap<>();

  /** A value, and the statements that must run before it. */
  public record Captured<T>(List<Stmt> statements, T value) {}

  public void emit(Stmt statement) {
    out.add(statement);
  }

  public void emitAll(List<Stmt> statements) {
    out.addAll(statements);
  }

  /** Runs a step, and returns its statements instead of emitting them. */
  public <T> Captured<T> capture(Supplier<T> step) {
    List<Stmt> outer = out;
    out = new ArrayList<>();
    try {
      T value = step.get();
      return new Captured<>(out, value);
    } finally {
      out = outer;
    }
  }

  public List<Stmt> statements(Runnable step) {
    return capture(
            () -> {
              step.run();
              return true;
            })
        .statements();
  }

  /** Evaluates now into a new variable. */
  public Expr name(String name, Expr value) {
    var variable = new Variable(name, value.type(), false);
    emit(new Stmt.Declare(variable, value));
    definitions.put(variable, value);
    return variable.get();
  }

  /** What a variable was given, if it is one that this has named. */
  public Optional<Expr> definition(Variable variable) {
    return Optional.ofNullable(definitions.get(variable));
  }

  /** An expression for the present value, whatever runs later. */
  public Expr hold(Expr value) {
    return value.isStable() ? value : name("held", value);
  }

  /** Like {@link #hold}, and free to repeat. */
  public Expr atom(String name, Expr value) {
    return value.isAtom() && value.isStable() ? value : name(name, value);
  }

  /** {@code test ? then : otherwise}, as an if statement if a side has statements. */
  public Expr choose(Expr test, Captured<Expr> then, Captured<Expr> otherwise) {
    if (then.statements().isEmpty() && otherwise.statements().isEmpty()) {
      return Build.select(test, then.value(), otherwise.value());
    }
    var chosen = new Variable("chosen", then.value().type(), false);
    emit(new Stmt.Declare(chosen, null));
    emit(
        new Stmt.If(
            test,
            Walk.concat(then.statements(), List.of(new Stmt.Assign(chosen, then.value()))),
            Walk.concat(
                otherwise.statements(), List.of(new Stmt.Assign(chosen, otherwise.value())))));
    return chosen.get();
  }

  /** {@code &&} or {@code ||}. */
  public Expr lazy(Operator operator, Expr left, Captured<Expr> right) {
    if (right.statements().isEmpty()) {
      return Build.binary(operator, left, right.value());
    }
    return operator == Operator.AND_THEN
        ? choose(left, right, new Captured<>(List.of(), Build.FALSE))
        : choose(left, new Captured<>(List.of(), Build.TRUE), right);
  }
}
