package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Verifier;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Assumptions;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.sync.Votes;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Fits a merged body to a launch. Each whole block of the range goes to one work-item. The indexes
 * past those, and the blocks that bail out, run the body as it was.
 */
final class MergedRange {
  private MergedRange() {}

  /** The whole entry for a proved body, unless it does not suit the merge. */
  static Optional<List<Stmt>> frame(Merging merging, List<Stmt> proved) {
    List<Stmt> item =
        Tidy.tidy(RangeFrame.withoutReturns(Merging.flattened(proved), value -> List.of()));
    return merging
        .unrolled(
            Assumptions.apply(
                Verifier.after("late stores", Merging.withLateStores(item)),
                merging.merge,
                merging.bail))
        .map(
            unrolled ->
                frame(
                    merging,
                    endingAtFaults(Tidy.tidy(unrolled)),
                    endingAtFaults(Merging.guarded(proved))));
  }

  private static List<Stmt> frame(Merging merging, List<Stmt> together, List<Stmt> alone) {
    List<Axis> axes = new ArrayList<>();
    var out = new Emitter();
    return out.statements(
        () -> {
          Expr whole = Build.TRUE;
          for (int d = 0; d < merging.kernel.indexes(); d++) {
            axes.add(new Axis(d, merging, out));
            whole = Build.binary(Operator.AND_THEN, whole, axes.get(d).hasBlock());
          }
          List<Stmt> block =
              merging.lanes(
                  together,
                  id -> id.dimension() < axes.size() ? axes.get(id.dimension()).first : Build.ZERO);
          block = Walk.concat(block, List.of(new Stmt.Return(null)));
          out.emit(new Stmt.Block(merging.bail, List.of(new Stmt.If(whole, block, List.of()))));
          oneByOne(
              merging.merge,
              alone,
              axes,
              Walk.jumpsOut(together).contains(new Stmt.Break(merging.bail)),
              out);
        });
  }

  private static List<Stmt> endingAtFaults(List<Stmt> body) {
    return Tidy.tidy(Merging.withoutReturns(Votes.resolve(body, false)));
  }

  private static void oneByOne(
      Merge merge, List<Stmt> item, List<Axis> axes, boolean bails, Emitter out) {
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
              out.name("first", Build.select(axis.hasBlock(), axis.first, axis.single())),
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

    /** The first index of its block. */
    final Expr first;

    private final Expr origin;
    private final Expr item;

    /** How many work-items have a block. */
    private final Expr blocks;

    /** How many more indexes than work-items there are. */
    private final Expr saved;

    /** Sends the work-items past the range away. */
    Axis(int dimension, Merging merging, Emitter out) {
      factor = merging.merge.factor(dimension);
      spacing = merging.merge.spacing(dimension);
      origin = Expr.Host.range(Expr.Host.Kind.ORIGIN, dimension);
      Expr size = Expr.Host.range(Expr.Host.Kind.SIZE, dimension);
      String suffix = List.of("", "_y", "_z").get(dimension);
      item = out.name("item" + suffix, new Expr.Id(Expr.Id.Kind.GLOBAL_ID, dimension));
      first = Build.offset(origin, merging.first(dimension, item));
      Expr spans = Build.plain(Operator.DIVIDE, size, Build.integer(factor * spacing));
      blocks =
          out.name(
              "blocks" + suffix, Build.plain(Operator.MULTIPLY, spans, Build.integer(spacing)));
      saved =
          factor == 1
              ? Build.ZERO
              : Build.plain(Operator.MULTIPLY, blocks, Build.integer(factor - 1));
      Expr items = factor == 1 ? size : Build.plain(Operator.SUBTRACT, size, saved);
      out.emit(Build.when(Guards.notBelow(item, items), new Stmt.Return(null)));
    }

    Expr hasBlock() {
      return factor == 1 ? Build.TRUE : Build.binary(Operator.LESS, item, blocks);
    }

    /** Its only index, if it has no block. */
    Expr single() {
      return Build.offset(origin, Build.offset(saved, item));
    }
  }
}
