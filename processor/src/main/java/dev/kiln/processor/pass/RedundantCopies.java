package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Removes the copies that lowering makes of a variable in case it changes, where it does not. */
public final class RedundantCopies {
  private final Predicate<Variable> isCandidate;
  private final Map<Variable, Copy> copies = new HashMap<>();

  /** For each variable, the numbers of the statements that assign it. */
  private final Map<Variable, NavigableSet<Integer>> assignments = new HashMap<>();

  private int number;

  private static final class Copy {
    final Variable original;
    final int made;

    /** The number of the first statement that may change the original without harm. */
    int free;

    Copy(Variable original, int made) {
      this.original = original;
      this.made = made;
      free = made;
    }
  }

  private RedundantCopies(Predicate<Variable> isCandidate) {
    this.isCandidate = isCandidate;
  }

  public static List<Stmt> remove(List<Stmt> body, Predicate<Variable> isCandidate) {
    var pass = new RedundantCopies(isCandidate);
    pass.walk(body);
    pass.copies
        .values()
        .removeIf(
            copy ->
                !pass.assignments
                    .getOrDefault(copy.original, new TreeSet<>())
                    .subSet(copy.made, copy.free)
                    .isEmpty());
    if (pass.copies.isEmpty()) {
      return body;
    }
    List<Stmt> kept =
        Walk.rewrite(
            body,
            s ->
                s instanceof Stmt.Declare declare && pass.copies.containsKey(declare.variable())
                    ? List.of()
                    : List.of(s));
    // A copy of a copy is one of the original now.
    return remove(
        Walk.rewriteExpressions(
            kept,
            e -> {
              Copy copy = e instanceof Expr.Get get ? pass.copies.get(get.variable()) : null;
              return copy == null ? e : copy.original.get();
            }),
        isCandidate);
  }

  private void walk(List<Stmt> body) {
    for (Stmt statement : body) {
      int own = ++number;
      statement.expressions().forEach(whole -> whole.any(e -> use(e, Integer.MAX_VALUE, own)));
      if (statement instanceof Stmt.Assign assign) {
        assignments.computeIfAbsent(assign.variable(), unused -> new TreeSet<>()).add(own);
      } else if (statement instanceof Stmt.Declare declare
          && !declare.variable().mutable()
          && declare.value() instanceof Expr.Get get
          && isCandidate.test(get.variable())
          && !copies.containsKey(get.variable())) {
        copies.put(declare.variable(), new Copy(get.variable(), own));
      }
      if (statement instanceof Stmt.Loop loop) {
        walk(loop, own);
      } else {
        statement.bodies().forEach(this::walk);
      }
    }
  }

  private void walk(Stmt.Loop loop, int own) {
    // The test comes after the head, and may read the copies that it makes.
    walk(loop.head());
    loop.test().any(e -> use(e, Integer.MAX_VALUE, number + 1));
    walk(loop.body());
    walk(loop.step());
    if (!copies.isEmpty()) {
      Walk.expressions(List.of(loop)).forEach(e -> use(e, own, number + 1));
    }
  }

  private boolean use(Expr value, int madeBefore, int until) {
    Copy copy = value instanceof Expr.Get get ? copies.get(get.variable()) : null;
    if (copy != null && copy.made < madeBefore) {
      copy.free = Math.max(copy.free, until);
    }
    return false;
  }
}
