package dev.kiln.compiler.opencl;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Where {@code restrict} is safe to write. NVIDIA's compiler can merge loads from two branches into
 * one through its read-only cache, and then misses an earlier store to one of the two arrays.
 */
final class Restrict {
  private Restrict() {}

  /** Whether a kernel has no branch, or never loads from a buffer after storing to it. */
  static boolean isSafe(List<Stmt> body) {
    boolean branches =
        Walk.has(body, Stmt.If.class)
            || Walk.expressions(body).stream().anyMatch(e -> e instanceof Expr.Select);
    Set<Memory> stored = new HashSet<>();
    for (Stmt statement : branches ? Walk.statements(body) : List.<Stmt>of()) {
      if (statement instanceof Stmt.Loop) {
        stored.addAll(Walk.written(List.of(statement)));
      }
      if (statement.expressions().stream()
          .anyMatch(
              value ->
                  value.any(
                      e ->
                          e instanceof Expr.Load load
                              && load.memory().isBuffer()
                              && stored.contains(load.memory())))) {
        return false;
      } else if (statement.bodies().isEmpty()) {
        stored.addAll(Walk.written(List.of(statement)));
      }
    }
    return true;
  }
}
