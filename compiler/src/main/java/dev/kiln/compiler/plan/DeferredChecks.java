package dev.kiln.compiler.plan;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.collision.Collisions;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Takes the exits out of a counted loop whose indexes come from data. An exit after each load would
 * keep a GPU from starting the next loads early. So a bad index is noted and replaced by the last,
 * nothing more is written, and the first one faults after the loop.
 */
final class DeferredChecks {
  private static final int MOST_CHECKS = 4;

  /** A driver does not unroll these loops far enough by itself to hide the wait for each index. */
  private static final int UNROLL = 8;

  private static final int SHORT_BODY = 60;

  private static final Builtin CLAMP = Builtins.internal("inside");

  private final Stmt.Loop loop;
  private final Map<Site, Expr> limits = new LinkedHashMap<>();
  private final Variable site = new Variable("bad_site", Primitive.INT, true);
  private final Variable index = new Variable("bad_index", Primitive.INT, true);

  private DeferredChecks(Stmt.Loop loop) {
    this.loop = loop;
    Walk.checks(loop.body()).forEach(check -> limits.put(check.site(), check.limit()));
  }

  /** Present if the loop has only index checks left, and ends whatever it loads. */
  static Optional<DeferredChecks> of(Stmt.Loop loop) {
    if (Walk.statements(loop.body()).stream().anyMatch(Stmt::isJump)) {
      return Optional.empty();
    }
    Set<Variable> changing = Walk.assigned(List.of(loop));
    changing.addAll(Walk.declared(loop.body()));
    Predicate<Expr> fixed =
        value ->
            !value.any(
                e ->
                    e instanceof Expr.Load
                        || e instanceof Expr.Checked
                        || e instanceof Expr.Row
                        || (e instanceof Expr.Get get && changing.contains(get.variable())));
    List<Expr.Checked> checks = Walk.checks(loop.body());
    boolean simple =
        checks.stream()
            .allMatch(
                check ->
                    check.kind() == Expr.Checked.Kind.INDEX
                        && check.width() == 1
                        && fixed.test(check.limit()));
    // A helper's loop might never end on an element that Java would not have read.
    return simple && !Walk.loops(loop.body()) && !checks.isEmpty() && isCounted(loop, fixed)
        ? Optional.of(new DeferredChecks(loop)).filter(found -> found.limits.size() <= MOST_CHECKS)
        : Optional.empty();
  }

  private static boolean isCounted(Stmt.Loop loop, Predicate<Expr> fixed) {
    Stmt.Assign step = loop.counting();
    return step != null
        && step.value() instanceof Expr.Binary next
        && next.operator() == Operator.ADD
        && next.plain()
        && next.left().equals(step.variable().get())
        && ((next.right() instanceof Expr.Literal amount && amount.value().bits() > 0)
            || (next.right() instanceof Expr.Id id
                && id.kind().compareTo(Expr.Id.Kind.GLOBAL_SIZE) >= 0))
        && loop.test() instanceof Expr.Binary test
        && test.operator() == Operator.LESS
        && test.left().equals(next.left())
        && fixed.test(test.right());
  }

  /** Adds to a test that each array has an element. */
  Expr condition(Expr test) {
    return limits.values().stream()
        .distinct()
        .map(limit -> Build.binary(Operator.GREATER, limit, Build.ZERO))
        .filter(more -> !more.equals(Build.TRUE))
        .reduce(test, (a, b) -> Build.binary(Operator.AND_THEN, a, b));
  }

  /** Writes to local memory need no guard unless another item could see them before a barrier. */
  List<Stmt> statements(boolean localShows) {
    List<Stmt> result =
        new ArrayList<>(
            List.of(
                new Stmt.Declare(site, Build.integer(-1)), new Stmt.Declare(index, Build.ZERO)));
    int unroll = Walk.expressions(loop.body()).size() <= SHORT_BODY ? UNROLL : 0;
    List<Stmt> body =
        Walk.rewrite(
            Guards.defer(loop.body(), this),
            s -> List.of(shows(s, localShows) ? Build.when(Build.invert(failed()), s) : s));
    result.add(loop.with(body, unroll));
    limits.forEach(
        (at, limit) ->
            result.add(
                Build.when(
                    limits.size() == 1
                        ? failed()
                        : Build.binary(Operator.EQUAL, site.get(), Build.integer(at.number())),
                    new Stmt.Fault(at, index.get(), limit))));
    return result;
  }

  private static boolean shows(Stmt statement, boolean localShows) {
    return statement instanceof Stmt.Effect
        || (statement.bodies().isEmpty()
            && Walk.written(List.of(statement)).stream()
                .anyMatch(
                    m ->
                        m.isBuffer()
                            || Collisions.isTotal(m)
                            || (localShows && m.space() == Memory.Space.LOCAL)));
  }

  /** Whether a bad index has been noted. */
  private Expr failed() {
    return limits.size() == 1
        ? Guards.notBelow(index.get(), limits.values().iterator().next())
        : Build.binary(Operator.GREATER_EQUAL, site.get(), Build.ZERO);
  }

  /** Keeps an index until one is bad, and returns a safe one. */
  Expr note(Expr.Checked check, Expr value, Emitter out) {
    Expr outside = Guards.outOfBounds(value, check.limit());
    Expr failed = failed();
    out.emit(new Stmt.Assign(index, Build.select(failed, index.get(), value)));
    if (limits.size() > 1) {
      out.emit(
          new Stmt.Assign(
              site,
              Build.select(
                  failed,
                  site.get(),
                  Build.select(outside, Build.integer(check.site().number()), site.get()))));
    }
    return new Expr.Intrinsic(CLAMP, List.of(value, check.limit()));
  }
}
