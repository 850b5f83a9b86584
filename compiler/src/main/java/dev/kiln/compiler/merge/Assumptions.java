package dev.kiln.compiler.merge;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps lanes together through checks, and through guards round loops, by assuming that all pass.
 * If one does not, all bail out, to start again one by one. So nothing is assumed once an item may
 * have changed anything.
 */
public final class Assumptions {
  private final Variance variance;
  private final Stmt bail;
  private boolean untouched = true;

  private Assumptions(Variance variance, Label bail) {
    this.variance = variance;
    this.bail = new Stmt.Break(bail);
  }

  public static List<Stmt> apply(List<Stmt> body, Merge merge, Label bail) {
    return new Assumptions(new Variance(body, merge, null), bail).list(body);
  }

  private List<Stmt> list(List<Stmt> body) {
    List<Stmt> out = new ArrayList<>();
    for (Stmt statement : body) {
      if (untouched && statement instanceof Stmt.If branch && guardsLoop(branch)) {
        boolean then = Walk.has(branch.then(), Stmt.Loop.class);
        out.add(Build.when(then ? Build.invert(branch.test()) : branch.test(), bail));
        out.addAll(list(then ? branch.then() : branch.otherwise()));
      } else {
        // Lanes may run it one after another, so its effects can precede all of its parts.
        untouched &= !Mergeable.haveEffects(List.of(statement));
        out.add(
            untouched && statement instanceof Stmt.Fault
                ? bail
                : statement.map(e -> e, this::list));
      }
    }
    return out;
  }

  private boolean guardsLoop(Stmt.If branch) {
    return variance.variesByLane(branch.test()) && Walk.has(List.of(branch), Stmt.Loop.class);
  }
}
