package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.and;
import static dev.kiln.compiler.tile.Ints.both;
import static dev.kiln.compiler.tile.Ints.constant;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.rest;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Definitions;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep.Kind;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The test by which a load or a store stays inside its matrix. The elements that pass it form a
 * rectangle, so a tile whose corners pass needs no other tests.
 */
final class Edge {
  private final Step step;
  private final Stmt.If test;
  private final int position;
  private final Definitions definitions;

  private Edge(Step step, int position) {
    this.step = step;
    this.position = position;
    test = (Stmt.If) step.body().get(position);
    definitions = new Definitions(step.body());
  }

  static @Nullable Edge of(Step step) {
    int position = (int) step.body().stream().takeWhile(s -> s instanceof Stmt.Declare).count();
    return Set.of(Kind.COPY, Kind.DECODE, Kind.STORE).contains(step.kind())
            && position < step.body().size()
            && step.body().get(position) instanceof Stmt.If
        ? new Edge(step, position)
        : null;
  }

  Expr passes(Expr r, Expr c) {
    return at(test.test(), r, c);
  }

  Expr passesEverywhere() {
    return both(
        passes(Build.ZERO, Build.ZERO),
        passes(constant(step.tile().rows() - 1), constant(step.tile().columns() - 1)));
  }

  /** The column in the matrix, which the test reads last. */
  private Optional<Variable> column() {
    return Walk.declared(step.body().subList(0, position)).stream()
        .filter(variable -> test.test().any(variable.get()::equals))
        .filter(variable -> inlined(variable.get()).any(step.column().get()::equals))
        .findFirst();
  }

  /** Whether the tile starts at a multiple of a number of columns. */
  Expr startsAt(int multiple) {
    return column()
        .map(column -> Ints.isZero(rest(at(column.get(), Build.ZERO, Build.ZERO), multiple)))
        .orElse(Build.TRUE);
  }

  /**
   * The step for an element that passes, in a run that starts at a multiple of its length. Saying
   * so lets a driver see that the run has one block of quantised weights, say, and load that once.
   */
  Step inside(Expr first, int length, Expr offset) {
    List<Stmt> body = new ArrayList<>(step.body());
    body.remove(position);
    body.addAll(position, test.then());
    Optional<Variable> column = column();
    body.replaceAll(
        s -> {
          if (s instanceof Stmt.Declare named && column.equals(Optional.of(named.variable()))) {
            Expr start = and(at(named.variable().get(), Build.ZERO, first), Integer.MAX_VALUE & -length);
            return new Stmt.Declare(named.variable(), Build.binary(Operator.OR, start, offset));
          }
          return s;
        });
    return step.with(body);
  }

  /** The one element of global memory that it copies or stores, if that is all that it does. */
  Optional<Access> access() {
    List<Access> all = new ArrayList<>();
    Walk.expressions(test.then(), Expr.Load.class).stream()
        .filter(load -> load.memory().isBuffer())
        .forEach(load -> all.add(new Access(load.memory(), load.index())));
    Walk.statements(test.then(), Stmt.Store.class).stream()
        .filter(store -> store.memory().isBuffer())
        .forEach(store -> all.add(new Access(store.memory(), store.index())));
    boolean plain =
        step.kind() != Kind.DECODE
            && all.size() == 1
            && all.get(0).memory.space() == Memory.Space.GLOBAL
            && !Step.canFault(step.body())
            && !Walk.has(step.body(), Stmt.Atomic.class);
    return plain ? Optional.of(all.get(0)) : Optional.empty();
  }

  /** An array whose neighbours lie side by side in a row of the tile. */
  final class Access {
    final Memory memory;
    private final Expr index;

    private Access(Memory memory, Expr index) {
      this.memory = memory;
      this.index = index;
    }

    Expr index(Expr r, Expr c) {
      return at(index, r, c);
    }

    Expr place(Expr r, Expr c) {
      return Build.load(memory, index(r, c));
    }

    /** Whether an element that passes lies at a multiple of a number of them in its buffer. */
    Expr isAligned(Kernel kernel, Expr r, Expr c, int multiple) {
      Expr start = kernel.isFlatBuffer(memory) ? Expr.Host.of(Expr.Host.Kind.START, memory) : Build.ZERO;
      return Ints.isZero(rest(plus(start, index(r, c)), multiple));
    }

    /** Whether all elements pass, and each row is aligned. */
    Expr isWhole(Kernel kernel, int multiple) {
      return both(
          passesEverywhere(),
          isAligned(kernel, Build.ZERO, Build.ZERO, multiple),
          isAligned(kernel, constant(Math.min(1, step.tile().rows() - 1)), Build.ZERO, multiple));
    }
  }

  private Expr at(Expr value, Expr r, Expr c) {
    return inlined(value).rewrite(e -> e.equals(step.row().get()) ? r : e.equals(step.column().get()) ? c : e);
  }

  private Expr inlined(Expr value) {
    return value instanceof Expr.Get && !definitions.source(value).equals(value)
        ? inlined(definitions.source(value))
        : value.map(this::inlined);
  }
}
