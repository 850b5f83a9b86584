package dev.kiln.compiler.plan;

import static dev.kiln.compiler.ir.Verifier.after;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Assumptions;
import dev.kiln.compiler.merge.Copier;
import dev.kiln.compiler.merge.Interleaving;
import dev.kiln.compiler.merge.LateStores;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.merge.SharedLoads;
import dev.kiln.compiler.merge.Unrolling;
import dev.kiln.compiler.sync.Votes;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Fits a merged body to a launch. Each whole block of the range goes to one work-item. The indexes
 * past those, and the blocks that bail out, run the body as it was.
 */
final class MergedFrame {
  /** A driver takes seconds to build more, and the registers of a GPU are long gone. */
  private static final int MOST_EXPRESSIONS = 40_000;

  /** The host's numbers that must be multiples of the width of a vector. */
  final Set<Expr.Host> multiples = new LinkedHashSet<>();

  private final Kernel kernel;
  private final Merge merge;
  private final Predicate<Expr.Host> isMultiple;
  private final Label bail = new Label("block");

  MergedFrame(Kernel kernel, Merge merge, Predicate<Expr.Host> isMultiple) {
    this.kernel = kernel;
    this.merge = merge;
    this.isMultiple = isMultiple;
  }

  /** The whole entry for a proved body, unless it would be too long or has no loop to unroll. */
  Optional<List<Stmt>> range(List<Stmt> proved) {
    List<Stmt> unrolled =
        Tidy.tidy(after("unrolling", Unrolling.wholly(Copier.copy(proved, Map.of()))));
    List<Stmt> item = Tidy.tidy(RangeFrame.withoutReturns(guarded(unrolled), value -> List.of()));
    item = after("late stores", LateStores.apply(Copier.copy(item, Map.of())));
    List<Stmt> assumed = Assumptions.apply(item, merge, bail);
    item = Unrolling.partly(assumed, merge.unroll());
    if ((merge.unroll() > 1 && item.equals(assumed))
        || (long) Walk.expressions(item).size() * merge.lanes() > MOST_EXPRESSIONS) {
      return Optional.empty();
    }
    List<Stmt> together = endingAtFaults(Tidy.tidy(item));
    boolean bails = Walk.jumpsOut(together).contains(new Stmt.Break(bail));
    List<Axis> axes = new ArrayList<>();
    var out = new Emitter();
    return Optional.of(
        out.statements(
            () -> {
              Expr whole = Build.TRUE;
              for (int d = 0; d < kernel.indexes(); d++) {
                axes.add(new Axis(d, merge, out));
                whole = Build.binary(Operator.AND_THEN, whole, axes.get(d).hasBlock());
              }
              List<Stmt> block =
                  Walk.concat(
                      lanes(together, axes.stream().map(Axis::first).toList()),
                      List.of(new Stmt.Return(null)));
              out.emit(new Stmt.Block(bail, List.of(new Stmt.If(whole, block, List.of()))));
              oneByOne(endingAtFaults(guarded(proved)), axes, bails, out);
            }));
  }

  /**
   * Runs a body without checks or returns for one block of a reduction.
   *
   * @param total the variable that it adds to
   */
  List<Stmt> block(List<Stmt> item, Variable total, Expr first) {
    // Tidying would drop the additions if nothing read their result.
    List<Stmt> tidied = Tidy.tidy(Walk.concat(item, List.of(new Stmt.Return(total.get()))));
    return lanes(
        LateStores.apply(Copier.copy(tidied.subList(0, tidied.size() - 1), Map.of())),
        List.of(first));
  }

  private List<Stmt> lanes(List<Stmt> item, List<Expr> first) {
    var out = new Emitter();
    List<Stmt> body =
        out.statements(
            () ->
                out.emitAll(
                    Interleaving.apply(
                        item,
                        merge,
                        first.stream().map(index -> out.name("first", index)).toList(),
                        bail)));
    SharedLoads.Result shared = SharedLoads.apply(kernel, body, isMultiple);
    multiples.addAll(shared.multiples());
    return Copier.copy(shared.body(), Map.of());
  }

  private static List<Stmt> guarded(List<Stmt> body) {
    return Guards.expand(new LoopVersions(body, memory -> true).body);
  }

  /** Only what follows the first fault or return is in the block that they leave. */
  private static List<Stmt> endingAtFaults(List<Stmt> body) {
    List<Stmt> resolved = Votes.resolve(body, false);
    int first = 0;
    while (first < resolved.size()
        && !Walk.has(resolved.subList(first, first + 1), Stmt.Return.class)) {
      first++;
    }
    return Tidy.tidy(
        Walk.concat(
            resolved.subList(0, first),
            RangeFrame.withoutReturns(
                resolved.subList(first, resolved.size()), value -> List.of())));
  }

  private void oneByOne(List<Stmt> item, List<Axis> axes, boolean bails, Emitter out) {
    List<Expr> indexes = new ArrayList<>();
    Map<Variable, Expr> loops = new LinkedHashMap<>();
    for (Axis axis : axes) {
      if (axis.factor == 1 || (axis.factor == merge.lanes() && !bails)) {
        indexes.add(axis.single());
        continue;
      }
      var lane = new Variable("lane", Primitive.INT, true);
      loops.put(lane, Build.select(axis.hasBlock(), Build.integer(axis.factor), Build.ONE));
      indexes.add(
          Build.offset(
              out.name("first", Build.select(axis.hasBlock(), axis.first(), axis.single())),
              Build.plain(Operator.MULTIPLY, lane.get(), Build.integer(axis.spacing))));
    }
    List<Stmt> body = RangeFrame.at(indexes, item);
    for (Map.Entry<Variable, Expr> loop : loops.entrySet()) {
      body = Build.count(loop.getKey(), Build.ZERO, loop.getValue(), Build.ONE, 1, body);
    }
    out.emitAll(body);
  }

  /** The indexes of a work-item in one dimension, counted as {@link Merge#items} does. */
  private static final class Axis {
    final int factor;
    final int spacing;
    private final Expr origin;
    private final Expr item;

    /** How many work-items have a block. */
    private final Expr blocks;

    /** How many more indexes than work-items there are. */
    private final Expr saved;

    /** Sends the work-items past the range away. */
    Axis(int dimension, Merge merge, Emitter out) {
      factor = merge.factor(dimension);
      spacing = merge.spacing(dimension);
      origin = Expr.Host.range(Expr.Host.Kind.ORIGIN, dimension);
      Expr size = Expr.Host.range(Expr.Host.Kind.SIZE, dimension);
      String suffix = List.of("", "_y", "_z").get(dimension);
      item = out.name("item" + suffix, new Expr.Id(Expr.Id.Kind.GLOBAL_ID, dimension));
      Expr spans = Build.plain(Operator.DIVIDE, size, Build.integer(factor * spacing));
      blocks =
          out.name(
              "blocks" + suffix, Build.plain(Operator.MULTIPLY, spans, Build.integer(spacing)));
      saved =
          factor == 1
              ? Build.ZERO
              : Build.plain(Operator.MULTIPLY, blocks, Build.integer(factor - 1));
      Expr items = factor == 1 ? size : Build.plain(Operator.SUBTRACT, size, saved);
      out.emit(Build.when(Guards.outside(item, items), new Stmt.Return(null)));
    }

    Expr hasBlock() {
      return factor == 1 ? Build.TRUE : Build.binary(Operator.LESS, item, blocks);
    }

    /** The first index of its block. */
    Expr first() {
      Expr span = spacing == 1 ? item : Build.binary(Operator.AND, item, Build.integer(-spacing));
      Expr within =
          spacing == 1 ? Build.ZERO : Build.binary(Operator.AND, item, Build.integer(spacing - 1));
      return Build.offset(
          origin,
          Build.offset(Build.plain(Operator.MULTIPLY, span, Build.integer(factor)), within));
    }

    /** Its only index, if it has no block. */
    Expr single() {
      return Build.offset(origin, Build.offset(saved, item));
    }
  }
}
