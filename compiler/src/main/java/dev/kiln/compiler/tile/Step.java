package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.TileStep.Kind;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Copier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An operation on tiles, as the code for one element. */
record Step(Label label, Variable row, Variable column, List<Stmt> body) {
  static @Nullable Step of(Stmt statement) {
    if (TileStep.of(statement) == null) {
      return null;
    }
    var outer = (Stmt.Loop) statement;
    var inner = (Stmt.Loop) outer.body().get(outer.body().size() - 1);
    Variable column = ((Stmt.Assign) inner.step().get(0)).variable();
    List<Stmt> before =
        outer.body().stream()
            .filter(s -> s instanceof Stmt.Declare declare && !declare.variable().equals(column))
            .toList();
    return new Step(
        outer.label(),
        ((Stmt.Assign) outer.step().get(0)).variable(),
        column,
        Walk.concat(outer.head(), before, inner.head(), inner.body()));
  }

  static List<Step> in(List<Stmt> body) {
    return Walk.statements(body).stream().map(Step::of).filter(Objects::nonNull).toList();
  }

  static int rows(Memory tile) {
    return (int) ((Expr.Literal) tile.shape().get(0)).value().bits();
  }

  static int columns(Memory tile) {
    return (int) ((Expr.Literal) tile.shape().get(1)).value().bits();
  }

  /** Whether statements have a check or a throw. */
  static boolean canFault(List<Stmt> body) {
    return Walk.hasChecks(body) || Walk.has(body, Stmt.Fault.class);
  }

  TileStep tile() {
    return Objects.requireNonNull(label.tile());
  }

  Kind kind() {
    return tile().kind();
  }

  Memory result() {
    return Objects.requireNonNull(tile().result());
  }

  /** Its outer loop, without the declaration of its counter. */
  Stmt loop() {
    return tile().loops(label, new Label("columns"), row, column, body).get(1);
  }

  Step with(List<Stmt> other) {
    return new Step(label, row, column, other);
  }

  /** The tile of each of its reads of one, in order. */
  List<Memory> inputs(Set<Memory> tiles) {
    return Walk.expressions(body, Expr.Load.class).stream()
        .map(Expr.Load::memory)
        .filter(tiles::contains)
        .toList();
  }

  /** Whether it can run at any time, given which buffers never change. */
  boolean isPure(Predicate<Memory> isConstant) {
    Set<Memory> own = Walk.written(body);
    own.remove(tile().result());
    return !canFault(body)
        && Walk.read(body).stream()
            .allMatch(memory -> own.contains(memory) || isConstant.test(memory));
  }

  /** The variables of the code round it that it reads. */
  Set<Variable> captured() {
    Set<Variable> read = new LinkedHashSet<>();
    Walk.expressions(body, Expr.Get.class).forEach(get -> read.add(get.variable()));
    read.removeAll(Walk.declared(body));
    read.removeAll(Set.of(row, column));
    return read;
  }

  /** The same, reading something else in place of some tiles. */
  Step reading(Function<Memory, @Nullable Expr> elements) {
    return with(
        Walk.rewriteExpressions(
            body,
            e ->
                e instanceof Expr.Load load
                    ? Objects.requireNonNullElse(elements.apply(load.memory()), e)
                    : e));
  }

  /** The same, doing something else with its result. */
  Step giving(Function<Expr, Stmt> result) {
    return with(
        Walk.rewrite(
            body,
            s ->
                List.of(
                    s instanceof Stmt.Store store && store.memory().equals(tile().result())
                        ? result.apply(store.value())
                        : s)));
  }

  /** A copy of its code for one element. */
  List<Stmt> at(Expr r, Expr c) {
    return Copier.copy(body, Map.of(row.get(), r, column.get(), c));
  }
}
