package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Updates;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An update of an element, whose old and new values serve nothing else.
 *
 * @param family null if it is not known to commute; it is still made in one step
 * @param next the new value, in terms of the old and of operands that are named beforehand, unless
 *     they are evaluated only sometimes
 * @param statement the one that makes the store
 * @param preludes for it, and for each declaration that holds part of the update, what must still
 *     run in its place: the checks, and the naming of the index and the operands
 */
record Update(
    @Nullable Family family,
    Stmt.Store store,
    Expr index,
    Variable old,
    Expr next,
    Stmt statement,
    IdentityHashMap<Stmt, List<Stmt>> preludes,
    List<Expr> loads) {

  Primitive type() {
    return (Primitive) old.type();
  }

  Expr applyTo(Expr value) {
    return next.rewrite(e -> e.equals(old.get()) ? value : e);
  }

  /**
   * Whether a run of such updates can be applied to an identity first, and to the element later.
   */
  boolean merges() {
    // A comparison of floats treats NaN and -0.0 in its own way.
    return isRegular() && !(type().isFloating() && next.any(e -> e instanceof Expr.Select));
  }

  private boolean isRegular() {
    return family != null && next.isStable() && !next.any(Expr.Call.class::isInstance);
  }

  /** The operand that changes nothing, for one that has a family. */
  Expr identity() {
    return new Expr.Literal(Objects.requireNonNull(family).identity(type()));
  }

  /** The same update at another index, by one element. */
  Update by(Expr value, Expr at) {
    Expr merged = Objects.requireNonNull(family).apply(old.get(), value);
    return new Update(family, store, at, old, merged, statement, preludes, loads);
  }

  /** It gives the bits that the plain update would, in case the element is the item's own. */
  List<Stmt> atomically() {
    boolean oneStep = next.operands().contains(old.get()) && next.operands().size() == 2;
    if (!isRegular()
        || family == Family.MULTIPLY
        || type().bytes() < Integer.BYTES
        || (type().isFloating() && !oneStep)) {
      return Updates.bySwapping(null, store.memory(), index, old, next, store.origin());
    }
    Expr operand =
        oneStep && !(next instanceof Expr.Binary binary && binary.operator() == Operator.SUBTRACT)
            ? next.operands().get(1 - next.operands().indexOf(old.get()))
            : applyTo(identity());
    return List.of(
        new Stmt.Atomic(
            null,
            Objects.requireNonNull(family).word(),
            store.memory(),
            List.of(operand),
            index,
            store.origin()));
  }
}
