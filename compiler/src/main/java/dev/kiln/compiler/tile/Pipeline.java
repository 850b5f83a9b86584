package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.constant;
import static dev.kiln.compiler.tile.Ints.plus;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Copier;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The streamed tiles of a loop that can be loaded some turns early, because their places follow
 * from its counter alone.
 *
 * @param names the declarations in the loop that follow from it too
 */
record Pipeline(Stmt.Loop loop, Stmt.Assign next, List<Stmt> names, List<Step> loads) {
  /** Null unless it has such a tile, and only a fault can end it before its counter does. */
  static @Nullable Pipeline of(
      Stmt.Loop given, Predicate<Step> isStaged, Predicate<Memory> isConstant) {
    Stmt.Loop loop = counted(given);
    Stmt.Assign next = loop.counting();
    List<Stmt> whole = List.of(loop);
    if (next == null
        || loop.test().canFault()
        || next.value().canFault()
        || !Walk.jumpsOut(loop.body()).isEmpty()
        || Walk.statements(loop.body(), Stmt.Loop.class).stream()
            .anyMatch(inner -> Step.in(inner.body()).stream().anyMatch(isStaged))) {
      return null;
    }
    Set<Variable> unknown = Walk.declared(whole);
    unknown.addAll(Walk.assigned(loop.body()));
    Predicate<Expr> isUnknown =
        e ->
            (e instanceof Expr.Get get && unknown.contains(get.variable()))
                || (e instanceof Expr.Load load && !isConstant.test(load.memory()));
    if (loop.test().any(isUnknown) || next.value().any(isUnknown)) {
      return null;
    }
    List<Stmt> names = new ArrayList<>();
    List<Step> loads = new ArrayList<>();
    for (Stmt statement : loop.body()) {
      Step step = Step.of(statement);
      if (step == null && Step.canFault(List.of(statement))) {
        break; // What follows may be safe only because this passed.
      } else if (step != null
          && isStaged.test(step)
          && step.isPure(isConstant)
          && Collections.disjoint(step.captured(), unknown)) {
        loads.add(step);
      } else if (statement instanceof Stmt.Declare name
          && !name.variable().mutable()
          && name.value() != null
          && !name.value().any(isUnknown)) {
        names.add(name);
        unknown.remove(name.variable());
      }
    }
    return loads.isEmpty() ? null : new Pipeline(loop, next, names, loads);
  }

  /** Moves the names in a head into the test, and a last assignment into the step. */
  private static Stmt.Loop counted(Stmt.Loop loop) {
    Expr test = loop.test();
    for (int i = loop.head().size() - 1; i >= 0; i--) {
      if (!(loop.head().get(i) instanceof Stmt.Declare name)
          || name.variable().mutable()
          || name.value() == null) {
        return loop;
      }
      Expr value = name.value();
      test = test.rewrite(e -> e.equals(name.variable().get()) ? value : e);
    }
    List<Stmt> turn = Walk.concat(loop.head(), loop.body(), loop.step());
    int last = Math.max(0, turn.size() - 1);
    return new Stmt.Loop(
        loop.label(), List.of(), test, turn.subList(0, last), turn.subList(last, turn.size()), 0);
  }

  /**
   * Declares a second counter, and gives the code that loads its turn and moves it on.
   *
   * @param stages gives those that a load fills
   */
  Meanwhile ahead(Group group, int copies, Feed feed, Function<Step, List<Stage>> stages) {
    Variable counter = next.variable();
    var ahead = new Variable(counter.name() + "_ahead", counter.type(), true);
    var copy = new Variable("filling", Primitive.INT, true);
    group.out.emit(new Stmt.Declare(ahead, counter.get()));
    group.out.emit(new Stmt.Declare(copy, Build.ZERO));
    Consumer<Runnable> inTurn =
        code -> {
          Stmt turn =
              new Stmt.If(loop.test(), Walk.concat(names, group.out.statements(code)), List.of());
          group.out.emitAll(Copier.copy(List.of(turn), Map.of(counter.get(), ahead.get())));
        };
    List<Runnable> decodings = new ArrayList<>();
    return new Meanwhile(
        () -> {
          decodings.clear();
          inTurn.accept(
              () -> {
                loads.forEach(
                    step ->
                        stages
                            .apply(step)
                            .forEach(stage -> decodings.add(feed.load(step, stage, copy.get()))));
                feed.loaded(copy.get());
              });
          feed.fetched();
        },
        () -> {
          inTurn.accept(
              () -> {
                decodings.forEach(Runnable::run);
                group.out.emit(new Stmt.Assign(ahead, next.value()));
              });
          group.out.emit(rotate(copy, copies));
        });
  }

  static Stmt rotate(Variable copy, int copies) {
    Expr last = Build.binary(Operator.EQUAL, copy.get(), constant(copies - 1));
    return new Stmt.Assign(copy, Build.select(last, Build.ZERO, plus(copy.get(), 1)));
  }
}
