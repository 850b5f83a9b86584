package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Marks the short or specialised loops that index a private array with their counter. A GPU keeps
 * such an array in registers only if every index becomes a constant. Loops that never run are
 * dropped.
 */
public final class UnrollMarks {
  private static final int MOST_TRIPS = 64;

  /** The most expressions in an unrolled nest, which bounds a driver's time. */
  private static final int MOST_PARTS = 40_000;

  private static final int SHORT_PARTS = 60;

  /** Variables that the driver knows once it has the specialised values and has unrolled. */
  private final Set<Variable> known = new HashSet<>();

  private UnrollMarks() {}

  public static List<Stmt> apply(List<Stmt> body) {
    var pass = new UnrollMarks();
    return pass.pinned(pass.list(body));
  }

  /**
   * Gives a count to each other loop that uses a private array in memory. NVIDIA would choose one
   * such as 15, and could then leave out the loop for the remaining turns.
   */
  private List<Stmt> pinned(List<Stmt> body) {
    Set<Memory> inMemory =
        Stream.concat(
                Walk.statements(body, Stmt.Store.class).stream()
                    .filter(store -> staysInMemory(store.memory(), store.index()))
                    .map(Stmt.Store::memory),
                Walk.expressions(body, Expr.Load.class).stream()
                    .filter(load -> staysInMemory(load.memory(), load.index()))
                    .map(Expr.Load::memory))
            .collect(Collectors.toSet());
    return inMemory.isEmpty()
        ? body
        : Walk.rewrite(
            body,
            s ->
                List.of(
                    s instanceof Stmt.Loop loop
                            && loop.unroll() == 0
                            && !Collections.disjoint(inMemory, Walk.accessed(List.of(loop)))
                        ? loop.with(loop.body(), isShort(loop) ? 4 : 1)
                        : s));
  }

  private boolean staysInMemory(Memory memory, Expr index) {
    return memory.space() == Memory.Space.PRIVATE && !isKnown(index);
  }

  private static boolean isShort(Stmt.Loop loop) {
    return !Walk.has(loop.body(), Stmt.Loop.class) && parts(loop.body()) <= SHORT_PARTS;
  }

  private List<Stmt> list(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    for (int i = 0; i < body.size(); i++) {
      if (body.get(i) instanceof Stmt.Declare declare
          && !declare.variable().mutable()
          && declare.value() != null
          && isKnown(declare.value())) {
        known.add(declare.variable());
      }
      boolean specialised = isSpecialised(body, i);
      Stmt statement = body.get(i).map(e -> e, this::list);
      result.add(statement);
      if (trips(result, i) == 0) {
        result.set(i, new Stmt.Evaluate(Build.ZERO));
      } else if (statement instanceof Stmt.Loop loop
          && loop.unroll() == 0
          && (specialised || trips(result, i) > 1)
          && indexesPrivateMemory(loop)
          && parts(result.subList(i - 1, i + 1)) <= MOST_PARTS) {
        result.set(i, loop.with(loop.body(), Stmt.Loop.WHOLE));
      }
    }
    return result;
  }

  /** Whether a statement is a loop whose iterations are known, but not from literals alone. */
  private boolean isSpecialised(List<Stmt> body, int position) {
    Counted counted = counted(body, position);
    if (counted == null || !isKnown(counted.first())) {
      return false;
    }
    known.add(counted.counter());
    if (!isKnown(counted.test()) || !isKnown(counted.next())) {
      known.remove(counted.counter());
      return false;
    }
    return Stream.of(counted.first(), counted.test(), counted.next())
        .anyMatch(value -> !(with(value, counted.counter(), Build.ONE) instanceof Expr.Literal));
  }

  private boolean isKnown(Expr value) {
    return !value.any(
        e ->
            e instanceof Expr.Load
                || e instanceof Expr.Row
                || e instanceof Expr.Id
                || (e instanceof Expr.Host host && host.kind() != Expr.Host.Kind.SPECIAL)
                || (e instanceof Expr.Get get && !known.contains(get.variable())));
  }

  /** A loop that only its counter steers. */
  private record Counted(Variable counter, Expr first, Expr test, Expr next) {}

  private static @Nullable Counted counted(List<Stmt> body, int position) {
    if (position == 0
        || !(body.get(position) instanceof Stmt.Loop loop)
        || !(body.get(position - 1) instanceof Stmt.Declare counter)) {
      return null;
    }
    Stmt.Assign step = loop.counting();
    return counter.value() != null && step != null && step.variable().equals(counter.variable())
        ? new Counted(counter.variable(), counter.value(), loop.test(), step.value())
        : null;
  }

  /** How often the loop at a position runs, if that is a small constant; else 1. */
  private static int trips(List<Stmt> body, int position) {
    Counted counted = counted(body, position);
    if (counted != null) {
      Expr value = counted.first();
      for (int trips = 0; trips <= MOST_TRIPS && value instanceof Expr.Literal; trips++) {
        Expr goesOn = with(counted.test(), counted.counter(), value);
        if (!goesOn.equals(Build.TRUE)) {
          return goesOn.equals(Build.FALSE) ? trips : 1;
        }
        value = with(counted.next(), counted.counter(), value);
      }
    }
    return 1;
  }

  private static Expr with(Expr expression, Variable variable, Expr value) {
    return expression.rewrite(
        e ->
            e instanceof Expr.Binary binary
                ? Build.binary(binary.operator(), binary.left(), binary.right())
                : e.equals(variable.get()) ? value : e);
  }

  private static boolean indexesPrivateMemory(Stmt.Loop loop) {
    Set<Expr> counted = new HashSet<>();
    Walk.assigned(loop.step()).forEach(counter -> counted.add(counter.get()));
    for (Stmt statement : Walk.statements(loop.body())) {
      if (statement instanceof Stmt.Declare declare
          && declare.expressions().stream().anyMatch(value -> value.any(counted::contains))) {
        counted.add(declare.variable().get());
      } else if (statement instanceof Stmt.Store store
          && store.memory().space() == Memory.Space.PRIVATE
          && store.index().any(counted::contains)) {
        return true;
      }
    }
    return Walk.expressions(loop.body(), Expr.Load.class).stream()
        .anyMatch(
            load ->
                load.memory().space() == Memory.Space.PRIVATE
                    && load.index().any(counted::contains));
  }

  private static long parts(List<Stmt> body) {
    long parts = 0;
    for (int i = 0; i < body.size(); i++) {
      Stmt statement = body.get(i);
      long nested = statement.bodies().stream().mapToLong(UnrollMarks::parts).sum();
      parts +=
          statement.bodies().isEmpty()
              ? Walk.expressions(List.of(statement)).size()
              : nested * (isWhole(statement) || i == body.size() - 1 ? trips(body, i) : 1);
    }
    return parts;
  }

  private static boolean isWhole(Stmt statement) {
    return statement instanceof Stmt.Loop loop && loop.unroll() == Stmt.Loop.WHOLE;
  }
}
