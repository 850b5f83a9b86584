package dev.kiln.compiler.sync;

import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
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

  private final IdentityHashMap<Stmt, Stmt.Sync> points = new IdentityHashMap<>();

  private final Class<? extends Stmt.Sync> kind;

  public SyncPoints(List<Stmt> body) {
    this(body, Stmt.Sync.class);
  }

  /** Leaves out what only the lanes of each subgroup must run together. */
  static SyncPoints ofBarriers(List<Stmt> body) {
    return new SyncPoints(body, Stmt.Barrier.class);
  }

  private SyncPoints(List<Stmt> body, Class<? extends Stmt.Sync> kind) {
    this.kind = kind;
    if (Walk.has(body, kind)) {
      Map<Stmt, Optional<Stmt.Sync>> skipped = new HashMap<>(Map.of(RETURN, Optional.empty()));
      scan(body, skipped);
    }
  }

  public boolean contains(Stmt statement) {
    return points.containsKey(statement);
  }

  /** A barrier that depends on a statement. */
  Stmt.Sync barrier(Stmt statement) {
    return Objects.requireNonNull(points.get(statement));
  }

  /** Goes backwards. The map holds, for each possible jump, a barrier that it would skip. */
  private Optional<Stmt.Sync> scan(List<Stmt> body, Map<Stmt, Optional<Stmt.Sync>> atEnd) {
    Map<Stmt, Optional<Stmt.Sync>> skipped = new HashMap<>(atEnd);
    Optional<Stmt.Sync> first = Optional.empty();
    for (int i = body.size() - 1; i >= 0; i--) {
      Stmt statement = body.get(i);
      Optional<Stmt.Sync> found = scan(statement, skipped);
      if (found.isPresent()) {
        points.put(statement, found.get());
        skipped.replaceAll((jump, barrier) -> found);
        first = found;
      }
    }
    return first;
  }

  private Optional<Stmt.Sync> scan(Stmt statement, Map<Stmt, Optional<Stmt.Sync>> skipped) {
    if (kind.isInstance(statement)) {
      return Optional.of(kind.cast(statement));
    } else if (statement instanceof Stmt.If branch) {
      Optional<Stmt.Sync> otherwise = scan(branch.otherwise(), skipped);
      return scan(branch.then(), skipped).or(() -> otherwise);
    } else if (statement instanceof Stmt.Block block) {
      return scan(block.body(), with(skipped, new Stmt.Break(block.label())));
    } else if (statement instanceof Stmt.Loop loop) {
      Map<Stmt, Optional<Stmt.Sync>> inside = with(skipped, new Stmt.Break(loop.label()));
      // An outer loop comes here twice, which must not double the work at each level.
      Optional<Stmt.Sync> found =
          Optional.ofNullable(points.get(loop)).or(() -> iteration(loop, inside));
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
    } else if (!statement.bodies().isEmpty()) {
      throw new IllegalArgumentException("Unknown control flow: " + statement);
    }
    return Optional.empty();
  }

  private Optional<Stmt.Sync> iteration(Stmt.Loop loop, Map<Stmt, Optional<Stmt.Sync>> skipped) {
    Optional<Stmt.Sync> head = scan(loop.head(), skipped);
    Optional<Stmt.Sync> step = scan(loop.step(), skipped);
    return scan(loop.body(), with(skipped, new Stmt.Continue(loop.label())))
        .or(() -> head)
        .or(() -> step);
  }

  private static Map<Stmt, Optional<Stmt.Sync>> with(
      Map<Stmt, Optional<Stmt.Sync>> skipped, Stmt jump) {
    Map<Stmt, Optional<Stmt.Sync>> more = new HashMap<>(skipped);
    more.put(jump, Optional.empty());
    return more;
  }
}
