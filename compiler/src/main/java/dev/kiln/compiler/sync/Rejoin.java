package dev.kiln.compiler.sync;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds barriers that change nothing, to get round a fault in PoCL. Where a barrier is conditional
 * and a branch after it runs straight into code that is also reached without it, PoCL takes the
 * first item's side of that branch for the whole group, which would skip bounds checks. A barrier
 * where the items meet again prevents that. An item that jumps out on its own must reach that
 * barrier too, so it sets a flag and jumps afterwards.
 */
public final class Rejoin {
  private final SyncPoints points;
  private final List<Stmt> declarations = new ArrayList<>();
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
    List<Stmt> rejoined = rejoin.list(body);
    return Walk.concat(
        rejoin.declarations,
        List.of(new Stmt.Block(rejoin.end, rejoined), new Stmt.Barrier(List.of())));
  }

  private List<Stmt> list(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      if (!points.contains(statement)) {
        result.addAll(Walk.returningTo(end, List.of(statement)));
        continue;
      }
      Map<Stmt, Variable> delayed = new LinkedHashMap<>();
      Stmt closed = closed(statement, delayed);
      delayed.values().forEach(flag -> result.add(new Stmt.Assign(flag, Build.FALSE)));
      result.add(closed);
      if (!delayed.isEmpty()) {
        // Without it, the driver joins each test of a flag to the branch that sets it.
        result.add(new Stmt.Barrier(List.of()));
      }
      delayed.forEach((jump, flag) -> result.add(Build.when(flag.get(), jump)));
    }
    return result;
  }

  /** Closes each way through a sync point. The map gains the jumps that must now follow it. */
  private Stmt closed(Stmt point, Map<Stmt, Variable> delayed) {
    if (point instanceof Stmt.If) {
      return point.map(e -> e, nested -> close(list(nested), null, delayed));
    } else if (point instanceof Stmt.Block block
        && isSkipped(block.body(), new Stmt.Break(block.label()))) {
      return point.map(
          e -> e, nested -> close(list(nested), new Stmt.Break(block.label()), delayed));
    } else if (point instanceof Stmt.Loop loop
        && isSkipped(loop.body(), new Stmt.Continue(loop.label()))) {
      return new Stmt.Loop(
          loop.label(),
          list(loop.head()),
          loop.test(),
          close(list(loop.body()), new Stmt.Continue(loop.label()), delayed),
          list(loop.step()),
          loop.unroll());
    }
    return point.map(e -> e, this::list);
  }

  /** Whether the group can jump to the end of the statements, past a barrier. */
  private boolean isSkipped(List<Stmt> body, Stmt toEnd) {
    return Walk.statements(body).stream().anyMatch(s -> s.equals(toEnd) && points.contains(s));
  }

  /** Ends a branch in a barrier. An item that would jump past it notes that, and jumps later. */
  private List<Stmt> close(List<Stmt> body, @Nullable Stmt toEnd, Map<Stmt, Variable> delayed) {
    if (body.isEmpty()) {
      return body;
    }
    Set<Stmt> out = Walk.jumpsOut(body);
    Stmt last = body.get(body.size() - 1);
    boolean leaves = last.isJump() && isShared(last);
    var label = new Label("branch");
    List<Stmt> work =
        Walk.rewrite(
            body.subList(0, body.size() - (leaves ? 1 : 0)),
            s ->
                !s.isJump() || !out.contains(s) || isShared(s)
                    ? List.of(s)
                    : s.equals(toEnd)
                        ? List.of(new Stmt.Break(label))
                        : List.of(
                            new Stmt.Assign(
                                delayed.computeIfAbsent(s, unused -> flag()), Build.TRUE),
                            new Stmt.Break(label)));
    boolean open = Walk.has(body, Stmt.Sync.class) && !(last instanceof Stmt.Barrier);
    return Walk.concat(
        List.of(new Stmt.Block(label, work)),
        open ? List.of(new Stmt.Barrier(List.of())) : List.of(),
        leaves ? List.of(last) : List.of());
  }

  /** Whether the whole group takes a jump. The returns of single items are breaks by now. */
  private boolean isShared(Stmt jump) {
    return jump instanceof Stmt.Return || points.contains(jump);
  }

  private Variable flag() {
    var flag = new Variable("leaving", Primitive.BOOLEAN, true);
    declarations.add(new Stmt.Declare(flag, null));
    return flag;
  }
}
