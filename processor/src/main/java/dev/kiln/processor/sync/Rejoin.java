package dev.kiln.processor.sync;

import dev.kiln.processor.ir.Label;
import dev.kiln.processor.ir.Stmt;
import dev.kiln.processor.ir.Walk;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Adds barriers that change nothing, to get round a fault in PoCL. Where a barrier is conditional
 * and a branch after it runs straight into code that is also reached without it, PoCL takes the
 * first item's side of that branch for the whole group, which would skip bounds checks. A barrier
 * where the items meet again prevents that.
 */
public final class Rejoin {
  private final SyncPoints points;
  private final Label end = new Label("kernel");

  private Rejoin(SyncPoints points) {
    this.points = points;
  }

  public static List<Stmt> apply(List<Stmt> body) {
    var points = new SyncPoints(body);
    if (Walk.statements(body).stream().noneMatch(s -> points.contains(s) && s instanceof Stmt.If)) {
      return body;
    }
    var rejoin = new Rejoin(points);
    return List.of(
        new Stmt.Block(rejoin.end, rejoin.list(body, false)), new Stmt.Barrier(List.of()));
  }

  private List<Stmt> list(List<Stmt> body, boolean close) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      boolean together = points.contains(statement);
      result.add(
          statement instanceof Stmt.Return && !together
              ? new Stmt.Break(end)
              : statement.map(
                  e -> e, nested -> list(nested, together && statement instanceof Stmt.If)));
    }
    if (close
        && Walk.has(body, Stmt.Sync.class)
        && !(body.get(body.size() - 1) instanceof Stmt.Barrier)
        && allArrive(body)) {
      result.add(
          result.size() - (body.get(body.size() - 1).isJump() ? 1 : 0),
          new Stmt.Barrier(List.of()));
    }
    return result;
  }

  /** Whether no item can leave the statements without the others. */
  private boolean allArrive(List<Stmt> body) {
    Set<Stmt> inner = new HashSet<>();
    for (Stmt statement : Walk.statements(body)) {
      if (statement instanceof Stmt.Block block) {
        inner.add(new Stmt.Break(block.label()));
      } else if (statement instanceof Stmt.Loop loop) {
        inner.addAll(List.of(new Stmt.Break(loop.label()), new Stmt.Continue(loop.label())));
      } else if (statement.isJump() && !points.contains(statement) && !inner.contains(statement)) {
        return false;
      }
    }
    return true;
  }
}
