package dev.kiln.compiler.sync;

import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.List;

/**
 * Prepares a kernel that branches round its barriers for CPUs. PoCL copies the code behind such
 * barriers, and can then give all items the first one's side of a branch, or never end. So a CPU
 * runs the kernel in rounds: a loop with one barrier, in which each item goes on from where it
 * stopped. That is slower, so simpler kernels only get the barriers of {@link Rejoin}.
 */
public final class Rounds {
  private Rounds() {}

  /** Whether a kernel branches round a barrier or a shuffle, other than by returning early. */
  public static boolean suit(List<Stmt> source) {
    var points = new SyncPoints(source);
    return Walk.statements(source.stream().filter(s -> !isEarlyReturn(s)).toList()).stream()
        .anyMatch(s -> s instanceof Stmt.If && points.contains(s));
  }

  /**
   * Items that return go to the end instead, since the last round has a barrier too. The first
   * statement marks the body, which may have only shuffles.
   */
  public static List<Stmt> apply(List<Stmt> body) {
    var end = new Label("kernel");
    return List.of(
        endOfRound(),
        new Stmt.Block(end, Walk.rewrite(Walk.returningTo(end, body), s -> List.of(marked(s)))));
  }

  private static Stmt marked(Stmt statement) {
    if (statement instanceof Stmt.Loop loop && maySkipItsBarriers(loop)) {
      // An iteration must end a round. Else the loop would have two ways in, which crashes PoCL.
      return loop.with(Walk.concat(List.of(endOfRound()), loop.body()), loop.unroll());
    }
    return statement;
  }

  private static Stmt endOfRound() {
    return new Stmt.Barrier(List.of(), false, true);
  }

  private static boolean maySkipItsBarriers(Stmt.Loop loop) {
    return Walk.has(List.of(loop), Stmt.Sync.class)
        && loop.body().stream()
            .takeWhile(s -> Walk.statements(List.of(s)).stream().noneMatch(Stmt::isJump))
            .noneMatch(Stmt.Sync.class::isInstance);
  }

  private static boolean isEarlyReturn(Stmt statement) {
    return statement instanceof Stmt.If branch
        && branch.otherwise().isEmpty()
        && branch.then().equals(List.of(new Stmt.Return(null)));
  }
}
