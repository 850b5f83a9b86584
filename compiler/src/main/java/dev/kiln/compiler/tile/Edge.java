package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.and;
import static dev.kiln.compiler.tile.Ints.both;
import static dev.kiln.compiler.tile.Ints.constant;
import static dev.kiln.compiler.tile.Ints.rest;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Definitions;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep.Kind;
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
            && step.body().get(position) instanceof Stmt.If test
            && isEdge(test.test())
        ? new Edge(step, position)
        : null;
  }

  /** A pass may have folded the test of a tile that lies at a constant place. */
  private static boolean isEdge(Expr test) {
    return test instanceof Expr.Binary both
        && both.operands().stream()
            .allMatch(
                side ->
                    side instanceof Expr.Binary range
                        && range.isLazy()
                        && range.right() instanceof Expr.Binary limit
                        && limit.operator() == Operator.LESS
                        && limit.left() instanceof Expr.Get);
  }

  Expr passes(Expr r, Expr c) {
    return at(test.test(), r, c);
  }

  Expr passesEverywhere() {
    return both(
        passes(Build.ZERO, Build.ZERO),
        passes(constant(step.tile().rows() - 1), constant(step.tile().columns() - 1)));
  }

  /** The comparison of the row with the matrix's rows, or of the column with its columns. */
  private Expr.Binary limit(int dimension) {
    return (Expr.Binary) test.test().operands().get(dimension).operands().get(1);
  }

  /** The variable that holds an element's row or column in the matrix. */
  Expr line(int dimension) {
    return limit(dimension).left();
  }

  /** The code for an element that passes. */
  List<Stmt> passed() {
    List<Stmt> body = new ArrayList<>(step.body());
    body.remove(position);
    body.addAll(position, test.then());
    return body;
  }

  /** The matrix's rows for 0, and its columns for 1. */
  Expr size(int dimension) {
    return inlined(limit(dimension).right());
  }

  /** The row or the column in the matrix of the tile's first element. */
  Expr first(int dimension) {
    return at(line(dimension), Build.ZERO, Build.ZERO);
  }

  /** Whether the tile starts at a multiple of a number of columns. */
  Expr startsAt(int multiple) {
    return Ints.isZero(rest(first(1), multiple));
  }

  /**
   * The step for an element that passes, in a run that starts at a multiple of its length. Saying
   * so lets a driver see that the run has one block of quantised weights, say, and load that once.
   */
  Step inside(Expr first, int length, Expr offset) {
    List<Stmt> body = passed();
    body.replaceAll(
        s -> {
          if (s instanceof Stmt.Declare named && named.variable().get().equals(line(1))) {
            Expr start =
                and(at(named.variable().get(), Build.ZERO, first), Integer.MAX_VALUE & -length);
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

    /** The index of the first element of a row of the matrix. */
    Expr rowStart(int row) {
      return within(index, row);
    }

    private Expr within(Expr value, int row) {
      if (value.equals(line(0)) || value.equals(line(1))) {
        return value.equals(line(0)) ? constant(row) : Build.ZERO;
      }
      Expr named = value instanceof Expr.Get ? definitions.one(value) : value;
      Expr result = named.equals(value) ? value.map(part -> within(part, row)) : within(named, row);
      // The proofs speak only of the rows that the tile has.
      return result instanceof Expr.Binary sum
          ? Build.binary(sum.operator(), sum.left(), sum.right())
          : result;
    }

    Expr place(Expr r, Expr c) {
      return Build.load(memory, index(r, c));
    }

    /** Whether an element that passes lies at a multiple of a number of them in its buffer. */
    Expr isAligned(Kernel kernel, Expr at, int multiple) {
      Expr start =
          kernel.isFlatBuffer(memory) ? Expr.Host.of(Expr.Host.Kind.START, memory) : Build.ZERO;
      return Ints.isZero(rest(Build.binary(Operator.ADD, start, at), multiple));
    }

    /** Whether the first element of each row of the tile does. */
    Expr isAligned(Kernel kernel, int multiple) {
      return both(
          isAligned(kernel, rowStart(0), multiple),
          isAligned(kernel, rowStart(1), multiple),
          startsAt(multiple));
    }

    /** Whether all elements pass, and each row is aligned. */
    Expr isWhole(Kernel kernel, int multiple) {
      return both(isAligned(kernel, multiple), passesEverywhere());
    }
  }

  private Expr at(Expr value, Expr r, Expr c) {
    return inlined(value)
        .rewrite(e -> e.equals(step.row().get()) ? r : e.equals(step.column().get()) ? c : e);
  }

  private Expr inlined(Expr value) {
    Expr named = value instanceof Expr.Get ? definitions.one(value) : value;
    return named.equals(value) ? value.map(this::inlined) : inlined(named);
  }
}
