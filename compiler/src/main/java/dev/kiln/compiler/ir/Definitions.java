package dev.kiln.compiler.ir;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The values of a body's variables that never change. */
public final class Definitions {
  private final Map<Expr, Optional<Expr>> values = new HashMap<>();

  public Definitions(List<Stmt> body) {
    for (Stmt.Declare declare : Walk.statements(body, Stmt.Declare.class)) {
      if (!declare.variable().mutable()) {
        // Each copy of some code declares the same variables, perhaps with other values.
        values.merge(
            declare.variable().get(),
            Optional.ofNullable(declare.value()),
            (a, b) -> a.filter(unused -> a.equals(b)));
      }
    }
  }

  /** What a variable was given, or else the value itself. */
  public Expr one(Expr value) {
    return values.getOrDefault(value, Optional.empty()).orElse(value);
  }

  /** What a value is behind its checks and names. */
  public Expr source(Expr value) {
    return value instanceof Expr.Checked checked
        ? source(checked.value())
        : value instanceof Expr.Get
            ? values.getOrDefault(value, Optional.empty()).map(this::source).orElse(value)
            : value;
  }
}
