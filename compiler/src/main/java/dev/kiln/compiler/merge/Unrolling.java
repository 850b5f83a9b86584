package dev.kiln.compiler.merge;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts the turns of counted loops side by side, where their loads can be shared or joined. */
public final class Unrolling {
  /** The most turns of a loop that disappears. */
  static final int MOST_TURNS = 32;

  /** Room for a filter of 9 by 9. */
  private static final int MOST_EXPRESSIONS = 3200;

  /** {@code for (; counter < limit; counter += step)}, or the same with {@code <=}. */
  private record Counting(Variable counter, Expr limit, boolean inclusive, Expr step) {
    static @Nullable Counting of(Stmt.Loop loop) {
      Stmt.Assign next = loop.counting();
      if (next == null
          || loop.unroll() == 1
          || !(next.value() instanceof Expr.Binary sum
              && sum.operator() == Operator.ADD
              && sum.plain())
          || !(loop.test() instanceof Expr.Binary test)
          || (test.operator() != Operator.LESS && test.operator() != Operator.LESS_EQUAL)
          || sum.type() != Primitive.INT
          || !sum.left().equals(next.variable().get())
          || !test.left().equals(sum.left())) {
        return null;
      }
      Set<Variable> assigned = Walk.assigned(List.of(loop));
      Set<Memory> written = Walk.written(List.of(loop));
      Predicate<Expr> changes =
          e ->
              e instanceof Expr.Checked
                  || (e instanceof Expr.Get get && assigned.contains(get.variable()))
                  || (e instanceof Expr.Load load && written.contains(load.memory()));
      // The step of a loop without turns is never evaluated, so it must be harmless.
      return test.right().any(changes) || !sum.right().isAtom() || sum.right().any(changes)
          ? null
          : new Counting(
              next.variable(), test.right(), test.operator() == Operator.LESS_EQUAL, sum.right());
    }
  }

  /** A value as the exact sum of something and a constant. */
  private record Offset(Expr base, long constant) {
    static Offset of(Expr value) {
      if (value instanceof Expr.Literal literal) {
        return new Offset(Build.ZERO, literal.value().bits());
      } else if (value instanceof Expr.Binary sum
          && sum.plain()
          && (sum.operator() == Operator.ADD || sum.operator() == Operator.SUBTRACT)
          && sum.right() instanceof Expr.Literal amount) {
        Offset left = of(sum.left());
        long bits = amount.value().bits();
        return new Offset(
            left.base, left.constant + (sum.operator() == Operator.ADD ? bits : -bits));
      }
      return new Offset(value, 0);
    }
  }

  private Unrolling() {}

  /** Replaces the loops that have a few turns, of a known number. No continue is left. */
  public static List<Stmt> wholly(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt original : body) {
      Stmt statement = original.map(e -> e, Unrolling::wholly);
      if (statement instanceof Stmt.Loop loop) {
        result.addAll(
            wholly(withoutContinue(loop), result.isEmpty() ? null : result.get(result.size() - 1)));
      } else {
        result.add(statement);
      }
    }
    return result;
  }

  private static Stmt.Loop withoutContinue(Stmt.Loop loop) {
    var turn = new Label("turn");
    Stmt next = new Stmt.Continue(loop.label());
    List<Stmt> body =
        Walk.rewrite(loop.body(), s -> List.of(s.equals(next) ? new Stmt.Break(turn) : s));
    return loop.with(List.of(new Stmt.Block(turn, body)), loop.unroll());
  }

  private static List<Stmt> wholly(Stmt.Loop loop, @Nullable Stmt before) {
    Counting counting = Counting.of(loop);
    if (counting == null
        || !(before instanceof Stmt.Declare start && start.variable().equals(counting.counter()))
        || start.value() == null
        || !start.value().isStable()
        || !(counting.step() instanceof Expr.Literal step && step.value().bits() > 0)) {
      return List.of(loop);
    }
    Offset from = Offset.of(start.value());
    Offset to = Offset.of(counting.limit());
    long stride = step.value().bits();
    long turns =
        Math.max(0, to.constant() - from.constant() + stride - (counting.inclusive() ? 0 : 1))
            / stride;
    if (!from.base().equals(to.base())
        || turns > MOST_TURNS
        || turns * Walk.expressions(loop.body()).size() > MOST_EXPRESSIONS) {
      return List.of(loop);
    }
    List<Stmt> copies = new ArrayList<>();
    Expr value = start.value();
    for (int turn = 0; turn < turns; turn++) {
      copies.addAll(Copier.copy(loop.body(), Map.of(counting.counter().get(), value)));
      value = Build.plain(Operator.ADD, value, step);
      copies.add(new Stmt.Assign(counting.counter(), value));
    }
    return List.of(new Stmt.Block(loop.label(), copies));
  }

  /**
   * Puts a loop that takes several turns at once before each inner loop, which does the rest. One
   * that is not counted is left to the driver to unroll.
   */
  public static List<Stmt> partly(List<Stmt> body, int turns) {
    return turns == 1
        ? body
        : Walk.rewrite(
            body,
            s ->
                s instanceof Stmt.Loop loop
                        && !Walk.has(loop.body(), Stmt.Loop.class)
                        && !Walk.has(List.of(loop), Stmt.Sync.class)
                    ? partly(counted(loop), turns)
                    : List.of(s));
  }

  /** Writes {@code while (n < most && more) { ...; n++; }} as a counted loop with a break. */
  private static Stmt.Loop counted(Stmt.Loop loop) {
    Expr test = loop.test();
    List<Stmt> body = loop.body();
    List<Stmt> step = loop.step();
    if (step.isEmpty()
        && !body.isEmpty()
        && body.get(body.size() - 1) instanceof Stmt.Assign last
        && last.value() instanceof Expr.Binary sum
        && sum.right() instanceof Expr.Literal
        && !Walk.has(body, Stmt.Continue.class)) {
      step = body.subList(body.size() - 1, body.size());
      body = body.subList(0, body.size() - 1);
    }
    while (test instanceof Expr.Binary both && both.operator() == Operator.AND_THEN) {
      test = both.left();
      body =
          Walk.concat(
              List.of(Build.when(Build.invert(both.right()), new Stmt.Break(loop.label()))), body);
    }
    var counted = new Stmt.Loop(loop.label(), loop.head(), test, body, step, loop.unroll());
    return Counting.of(counted) == null ? loop : counted;
  }

  private static List<Stmt> partly(Stmt.Loop loop, int turns) {
    Counting counting = Counting.of(loop);
    if (counting == null) {
      return List.of(loop.unroll() == 0 ? loop.with(loop.body(), turns) : loop);
    }
    var end = new Label(loop.label().name());
    Stmt leave = new Stmt.Break(loop.label());
    List<Stmt> body =
        Walk.rewrite(loop.body(), s -> List.of(s.equals(leave) ? new Stmt.Break(end) : s));
    Variable counter = counting.counter();
    var out = new Emitter();
    List<Stmt> both =
        out.statements(
            () -> {
              Expr from = out.name("from", counter.get());
              Expr rounds = out.name("rounds", rounds(from, counting, turns));
              // The counter is worked out from the round, which shows how its loads are aligned.
              var round = new Variable("round", Primitive.INT, true);
              Expr stride = Build.binary(Operator.MULTIPLY, counting.step(), Build.integer(turns));
              Expr first =
                  Build.binary(
                      Operator.ADD, from, Build.binary(Operator.MULTIPLY, round.get(), stride));
              List<Stmt> copies = new ArrayList<>(List.of(new Stmt.Assign(counter, first)));
              for (int turn = 0; turn < turns; turn++) {
                copies.addAll(Copier.copy(body, Map.of()));
                copies.addAll(loop.step());
              }
              out.emitAll(Build.count(round, Build.ZERO, rounds, Build.ONE, 0, copies));
              out.emit(loop.with(body, 1));
            });
    return List.of(new Stmt.Block(end, both));
  }

  /** How many times a loop surely has that many turns. */
  private static Expr rounds(Expr from, Counting counting, int turns) {
    Expr span = Build.plain(Operator.SUBTRACT, wide(counting.limit()), wide(from));
    Expr stride = Build.plain(Operator.MULTIPLY, wide(counting.step()), wide(Build.integer(turns)));
    return Build.select(
        Build.binary(
            Operator.AND_THEN,
            Build.binary(Operator.GREATER, counting.step(), Build.ZERO),
            Build.binary(Operator.LESS, from, counting.limit())),
        Build.convert(Primitive.INT, Build.plain(Operator.DIVIDE, span, stride)),
        Build.ZERO);
  }

  private static Expr wide(Expr value) {
    return Build.convert(Primitive.LONG, value);
  }
}
