package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An update of an element, whose old and new values serve nothing else unless it is one of the
 * {@link Claims}.
 *
 * @param steps one for each number that changes
 * @param statement the one that makes the store
 * @param preludes for it, and for each declaration that holds part of the update, what must still
 *     run in its place: the checks, and the naming of the index and the operands
 */
record Update(
    List<Step> steps,
    Stmt statement,
    IdentityHashMap<Stmt, List<Stmt>> preludes,
    List<Expr> loads) {

  /** That of its first step. */
  @Nullable Family family() {
    return steps.get(0).family();
  }

  /** Whether it hands on the old value, or is not known to commute. */
  boolean takesTurn() {
    return steps.stream().anyMatch(step -> step.result() != null || step.family() == null);
  }

  boolean commutesWith(Update other) {
    for (Step mine : steps) {
      for (Step theirs : other.steps) {
        if (mine.path().equals(theirs.path()) && mine.family() != theirs.family()) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Where an item may have the element to itself, merging must leave the bits of the plain update.
   */
  boolean merges(boolean sharedByAll) {
    return steps.get(0).merges() && (sharedByAll || !steps.get(0).roundsOnTheWay());
  }

  List<Stmt> atomically() {
    return steps.stream().flatMap(step -> step.atomically().stream()).toList();
  }
}
