package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Updates;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Update} does to one number: an element, a component of it, or a lane.
 *
 * @param family null if it is not known to commute; it is still made in one step
 * @param path the components that lead to the number
 * @param work what computes parts of the new value
 * @param next the new value, in terms of the old and of operands that are named beforehand, unless
 *     they are evaluated only sometimes
 * @param result what takes the old value, if that is used
 */
record Step(
    @Nullable Family family,
    Stmt.Store store,
    Expr index,
    List<Integer> path,
    Variable old,
    List<Stmt> work,
    Expr next,
    @Nullable Variable result) {

  Step(
      @Nullable Family family,
      Stmt.Store store,
      Expr index,
      List<Integer> path,
      Variable old,
      Expr next) {
    this(family, store, index, path, old, List.of(), next, null);
  }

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
    return isRegular()
        && result == null
        && store.value().type() instanceof Primitive
        && !(type().isFloating() && next.any(e -> e instanceof Expr.Select));
  }

  /** Whether applying it to an identity first would change the bits even of a single update. */
  boolean roundsOnTheWay() {
    return type().isFloating() && !isOneStep();
  }

  private boolean isOneStep() {
    return next.operands().contains(old.get()) && next.operands().size() == 2;
  }

  private boolean isRegular() {
    return family != null && next.isStable() && !next.any(Expr.Call.class::isInstance);
  }

  /** The operand that changes nothing, for one that has a family. */
  Expr identity() {
    return new Expr.Literal(Objects.requireNonNull(family).identity(type()));
  }

  /** The same update at another index, by one element. */
  Step by(Expr value, Expr at) {
    Expr merged = Objects.requireNonNull(family).apply(old.get(), value);
    return new Step(family, store, at, path, old, merged);
  }

  /** It gives the bits that the plain update would, in case the element is the item's own. */
  List<Stmt> atomically() {
    Expr proviso = Provisos.of(this);
    if (proviso != null) {
      return atomicallyUnder(proviso);
    }
    if (work.isEmpty() && type().bytes() >= Integer.BYTES && !next.any(old.get()::equals)) {
      return List.of(atomic(AtomicOperation.EXCHANGE, next));
    }

    if (!isRegular()
        || family == Family.MULTIPLY
        || type().bytes() < Integer.BYTES
        || roundsOnTheWay()) {
      return Updates.bySwapping(atomic(AtomicOperation.EXCHANGE, next), old, work, next);
    }
    Expr operand =
        isOneStep()
                && !(next instanceof Expr.Binary binary && binary.operator() == Operator.SUBTRACT)
            ? next.operands().get(1 - next.operands().indexOf(old.get()))
            : applyTo(identity());
    return List.of(atomic(Objects.requireNonNull(family).atomic(), operand));
  }

  /** An item that breaks the condition makes one more access, which changes nothing. */
  private List<Stmt> atomicallyUnder(Expr proviso) {
    var before = new Variable("before", type(), true);
    List<Expr> zeros = List.of(Build.zero(type()), Build.zero(type()));
    Stmt breach =
        new Stmt.Atomic(
            null,
            AtomicOperation.COMPARE_AND_EXCHANGE,
            store.memory(),
            path,
            zeros,
            index,
            Provisos.ofBreach(store.origin()));
    Expr kept = proviso.rewrite(e -> e.equals(old.get()) ? before.get() : e);
    return Walk.concat(
        List.of(new Stmt.Declare(before, null)),
        new Step(null, store, index, path, old, work, next, before).atomically(),
        List.of(Build.when(Build.invert(kept), breach)));
  }

  private Stmt.Atomic atomic(AtomicOperation operation, Expr operand) {
    return new Stmt.Atomic(
        result, operation, store.memory(), path, List.of(operand), index, store.origin());
  }
}
