package dev.kiln.processor.sync;

import dev.kiln.processor.ir.Stmt;
import dev.kiln.processor.ir.Walk;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The statements that a whole group must run together: barriers, jumps that skip one, and the
 * statements that hold either. Between two of them the items may go their own ways.
 */
public final class SyncPoints {
  private static final Stmt RETURN = new Stmt.Return(null);

  private final IdentityHashMap<Stmt, Stmt.Barrier> points = new IdentityHashMap<>();

  public SyncPoints(List<Stmt> body) {
    if (Walk.has(body, Stmt.Barrier.class)) {
      Map<Stmt, Optional<Stmt.Barrier>> skipped = new HashMap<>(Map.of(RETURN, Optional.empty()));
      scan(body, skipped);
    }
  }

  public boolean contains(Stmt statement) {
    return points.containsKey(statement);
  }

  /** A barrier that depends on a statement. */
  Stmt.Barrier barrier(Stmt statement) {
    return Objects.requireNonNull(points.get(statement));
  }

  /** Goes backwards. The map holds, for each possible jump, a barrier that it would skip. */
  private Optional<Stmt.Barrier> scan(List<Stmt> body, Map<Stmt, Optional<Stmt.Barrier>> atEnd) {
    Map<Stmt, Optional<Stmt.Barrier>> skipped = new HashMap<>(atEnd);
    Optional<Stmt.Barrier> first = Optional.empty();
    for (int i = body.size() - 1; i >= 0; i--) {
      Stmt statement = body.get(i);
      Optional<Stmt.Barrier> found = scan(statement, skipped);
      if (found.isPresent()) {
        points.put(statement, found.get());
        skipped.replaceAll((jump, barrier) -> found);
        first = found;
      }
    }
    return first;
  }

  private Optional<Stmt.Barrier> scan(Stmt statement, Map<Stmt, Optional<Stmt.Barrier>> skipped) {
    if (statement instanceof Stmt.Barrier barrier) {
      return Optional.of(barrier);
    } else if (statement instanceof Stmt.If branch) {
      Optional<Stmt.Barrier> otherwise = scan(branch.otherwise(), skipped);
      return scan(branch.then(), skipped).or(() -> otherwise);
    } else if (statement instanceof Stmt.Block block) {
      return scan(block.body(), with(skipped, new Stmt.Break(block.label())));
    } else if (statement instanceof Stmt.Loop loop) {
      Map<Stmt, Optional<Stmt.Barrier>> inside = with(skipped, new Stmt.Break(loop.label()));
      Optional<Stmt.Barrier> found = iteration(loop, inside);
      if (found.isPresent()) {
        // Leaving the loop skips the barriers of its later iterations.
        inside.replaceAll((jump, barrier) -> found);
        iteration(loop, inside);
      }
      return found;
    } else if (statement instanceof Stmt.Break
        || statement instanceof Stmt.Continue
        || statement instanceof Stmt.Return) {
      return skipped.getOrDefault(
          statement instanceof Stmt.Return ? RETURN : statement, Optional.empty());
    }
    return Optional.empty();
  }

  private Optional<Stmt.Barrier> iteration(
      Stmt.Loop loop, Map<Stmt, Optional<Stmt.Barrier>> skipped) {
    Optional<Stmt.Barrier> head = scan(loop.head(), skipped);
    Optional<Stmt.Barrier> step = scan(loop.step(), skipped);
    return scan(loop.body(), with(skipped, new Stmt.Continue(loop.label())))
        .or(() -> head)
        .or(() -> step);
  }

  private static Map<Stmt, Optional<Stmt.Barrier>> with(
      Map<Stmt, Optional<Stmt.Barrier>> skipped, Stmt jump) {
    Map<Stmt, Optional<Stmt.Barrier>> more = new HashMap<>(skipped);
    more.put(jump, Optional.empty());
    return more;
  }
}
