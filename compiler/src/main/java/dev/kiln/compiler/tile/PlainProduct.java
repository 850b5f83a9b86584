package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.below;
import static dev.kiln.compiler.tile.Ints.both;
import static dev.kiln.compiler.tile.Ints.constant;
import static dev.kiln.compiler.tile.Ints.divideUp;
import static dev.kiln.compiler.tile.Ints.over;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.rest;
import static dev.kiln.compiler.tile.Ints.roundUp;
import static dev.kiln.compiler.tile.Ints.times;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a product for any device. Slices of the depth pass through local memory, and each thread
 * multiplies its rows of one factor by its columns of the other.
 */
final class PlainProduct {
  private static final int MOST_DEPTH = 16;

  private final Group group;
  private final Layout layout;
  private final Step step;
  private final Memory scratch;
  private final List<Factors.Factor> factors;
  private final Function<Memory, @Nullable Step> streams;

  /** An odd length of line keeps a transposing write out of one bank. */
  private final int line;

  private final int slice;

  /** The function gives the step that makes a streamed tile. */
  PlainProduct(
      Group group,
      Step step,
      List<Factors.Factor> factors,
      Function<Memory, @Nullable Step> streams) {
    this.group = group;
    this.step = step;
    this.factors = factors;
    this.streams = streams;
    layout = group.layout;
    scratch = group.scratch(step.result().element());
    line =
        (layout.paddedRows(step.tile().rows()) + layout.paddedColumns(step.tile().columns())) | 1;
    int fit = Integer.highestOneBit(group.room(scratch.element()) / line);
    slice = Math.min(Math.min(fit, MOST_DEPTH), factors.get(0).depth());
  }

  void write() {
    int depth = factors.get(0).depth();
    group.rolled(
        "slice",
        divideUp(depth, slice),
        n -> {
          Expr first = group.out.atom("first", times(n, slice));
          group.barrier();
          factors.forEach(factor -> stage(factor, first));
          group.barrier();
          Expr left = Build.plain(Operator.SUBTRACT, constant(depth), first);
          Expr count =
              depth % slice == 0
                  ? constant(slice)
                  : Build.select(below(left, depth + 1, slice), left, constant(slice));
          group.loop("k", count, 2, this::multiply);
        });
  }

  private Expr at(boolean isLeft, Expr outer, Expr k) {
    return plus(plus(times(k, line), outer), isLeft ? 0 : layout.paddedRows(step.tile().rows()));
  }

  private void stage(Factors.Factor factor, Expr first) {
    boolean along = factor.alongDepth();
    Step source = streams.apply(factor.tile());
    if (source != null) {
      group.shared(
          slice * factor.outer(),
          Stmt.Loop.WHOLE,
          part -> {
            Expr outer =
                group.out.atom("outer", along ? over(part, slice) : rest(part, factor.outer()));
            Expr k = group.out.atom("k", along ? rest(part, slice) : over(part, factor.outer()));
            Expr deep = plus(first, k);
            Step giving =
                source.giving(value -> Build.store(scratch, at(factor.isLeft(), outer, k), value));
            group.when(
                below(deep, roundUp(factor.depth(), slice), factor.depth()),
                () -> group.out.emitAll(along ? giving.at(outer, deep) : giving.at(deep, outer)));
          });
      return;
    }
    group.eachOwned(
        Step.rows(factor.tile()),
        Step.columns(factor.tile()),
        slot -> {
          Expr k =
              group.out.name(
                  "k", Build.plain(Operator.SUBTRACT, along ? slot.column() : slot.row(), first));
          group.when(
              both(
                  Build.binary(Operator.GREATER_EQUAL, k, Build.ZERO),
                  below(k, factor.depth(), slice)),
              () ->
                  group.store(
                      scratch,
                      at(factor.isLeft(), along ? slot.row() : slot.column(), k),
                      group.get(factor.tile(), slot.i(), slot.j())));
        });
  }

  private void multiply(Expr k) {
    int rows = step.tile().rows();
    int columns = step.tile().columns();
    var type = (Primitive) scratch.element();
    Memory right = group.temporary("right", type, layout.columnSlots(columns));
    group.unrolled(
        "j",
        layout.columnSlots(columns),
        j ->
            group.store(
                right,
                j,
                Build.load(scratch, at(false, layout.column(group.thread, columns, j), k))));
    group.unrolled(
        "i",
        layout.rowSlots(rows),
        i -> {
          Expr left =
              group.out.name(
                  "left", Build.load(scratch, at(true, layout.row(group.thread, rows, i), k)));
          group.unrolled(
              "j",
              layout.columnSlots(columns),
              j -> {
                Expr.Load sum = group.get(step.result(), i, j);
                group.out.emit(
                    Group.set(sum, TileStep.multiplyAdd(left, Build.load(right, j), sum)));
              });
        });
  }
}
