package dev.kiln.compiler.sync;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds what can differ between the items of a group, and the barriers that depend on it. */
public final class Uniformity {
  /** Variables and private memories. */
  private final Set<Object> varying = new HashSet<>();

  /** Jumps that some items have taken while the others go on. */
  private final Set<Stmt> pending = new HashSet<>();

  /** Loops that the items leave at different times. */
  private final Set<Label> ragged = new HashSet<>();

  public Uniformity(List<Stmt> body) {
    int before = -1;
    while (before < varying.size() + ragged.size()) {
      before = varying.size() + ragged.size();
      scan(body, false);
    }
  }

  /** The barriers that not every item is sure to reach. */
  public static List<Finding> check(List<Stmt> body) {
    if (!Walk.has(body, Stmt.Sync.class)) {
      return List.of();
    }
    var uniformity = new Uniformity(body);
    var points = new SyncPoints(body);
    return Walk.statements(body).stream()
        .filter(
            s ->
                points.contains(s)
                    && !(s instanceof Stmt.Sync)
                    && s.expressions().stream().anyMatch(uniformity::varies))
        .map(s -> new Finding(Problem.DIVERGENT_BARRIER, List.of(), points.barrier(s).trail()))
        .distinct()
        .toList();
  }

  /** Whether the items of a group can get different values. */
  public boolean varies(Expr value) {
    return value.any(
        e ->
            (e instanceof Expr.Id id
                    && (id.kind() == Expr.Id.Kind.GLOBAL_ID || id.kind() == Expr.Id.Kind.LOCAL_ID))
                || (e instanceof Expr.Get get && varying.contains(get.variable()))
                || (e instanceof Expr.Load load && varying.contains(load.memory())));
  }

  private void scan(List<Stmt> body, boolean someItems) {
    for (Stmt statement : body) {
      scan(statement, someItems || !pending.isEmpty());
    }
  }

  private void scan(Stmt statement, boolean someItems) {
    boolean varies = someItems || statement.expressions().stream().anyMatch(this::varies);
    if (statement instanceof Stmt.If branch) {
      scan(branch.then(), varies);
      scan(branch.otherwise(), varies);
    } else if (statement instanceof Stmt.Block block) {
      scan(block.body(), someItems);
      pending.remove(new Stmt.Break(block.label()));
    } else if (statement instanceof Stmt.Loop loop) {
      boolean uneven = varies || ragged.contains(loop.label());
      scan(loop.head(), uneven);
      scan(loop.body(), uneven);
      pending.remove(new Stmt.Continue(loop.label()));
      scan(loop.step(), uneven);
      if (!pending.isEmpty()) {
        ragged.add(loop.label());
      }
      pending.remove(new Stmt.Break(loop.label()));
    } else if (statement instanceof Stmt.Atomic || statement instanceof Stmt.Exchange) {
      varying.addAll(Walk.assigned(List.of(statement)));
    } else if (varies) {
      note(statement);
    }
  }

  private void note(Stmt statement) {
    if (statement instanceof Stmt.Break || statement instanceof Stmt.Continue) {
      pending.add(statement);
    } else if (statement instanceof Stmt.Declare declare) {
      varying.add(declare.variable());
    } else if (statement instanceof Stmt.Assign assign) {
      varying.add(assign.variable());
    } else if (statement instanceof Stmt.Store store
        && store.memory().space() == Memory.Space.PRIVATE) {
      varying.add(store.memory());
    }
  }
}
