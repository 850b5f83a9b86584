package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.over;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.rest;
import static dev.kiln.compiler.tile.Ints.times;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode.Op;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A product in which each warp loads its blocks of the factors into registers, and multiplies them.
 */
final class WarpProduct extends TensorProduct {
  WarpProduct(
      Group group, Step step, Factors.Factor leftFactor, @Nullable Stage left, Stage right) {
    super(group, step, leftFactor, left, right);
  }

  @Override
  void finish() {}

  @Override
  void start(Meanwhile meanwhile) {
    // The warps of a scheduler drift apart in the first step, and can then cover for each other.
    multiply(0, 1);
    meanwhile.round(() -> multiply(1, steps - 1));
  }

  private void multiply(int first, int count) {
    Primitive word = format == Format.DOUBLE ? Primitive.DOUBLE : Primitive.INT;
    Memory a = group.temporary("left_words", word, 4 * blocks);
    Memory b = group.temporary("right_words", word, 4);
    Expr top = times(layout.warpRow(group.thread), 16);
    group.unrolled(
        "step",
        count,
        n -> {
          Expr step = plus(n, first);
          group.unrolled(
              "block",
              blocks,
              block -> {
                if (left == null) {
                  pack(a, times(block, 4), block, step);
                } else {
                  load(
                      left,
                      a,
                      times(block, 4),
                      Build.ZERO,
                      plus(top, times(block, 16 * layout.down())),
                      step);
                }
              });
          group.unrolled(
              "pair",
              span / 16,
              pair -> {
                load(right, b, Build.ZERO, spanStart(), times(pair, 16), step);
                group.unrolled(
                    "block",
                    blocks,
                    block ->
                        group.unrolled(
                            "side",
                            2,
                            side ->
                                group.run(
                                    Op.WARP_PRODUCT,
                                    format,
                                    List.of(),
                                    sums(block, plus(times(pair, 2), side)),
                                    Build.load(a, times(block, 4)),
                                    Build.load(b, times(side, 2)))));
              });
        });
  }

  /** Loads 16 rows or columns of one step: four quarters, which alternate as the factor needs. */
  private void load(Stage stage, Memory words, Expr first, Expr panels, Expr outer, Expr step) {
    int depth = Stage.step(format);
    boolean isLeft = stage.factor.isLeft();
    Function<Expr, Expr> side =
        quarter -> plus(outer, times(isLeft ? rest(quarter, 2) : over(quarter, 2), 8));
    Function<Expr, Expr> deep =
        quarter ->
            plus(
                times(step, depth), times(isLeft ? over(quarter, 2) : rest(quarter, 2), depth / 2));
    Expr copy = stage.current();
    if (format == Format.DOUBLE) {
      Expr g = rest(over(group.thread, 4), 8);
      Expr q = rest(group.thread, 4);
      group.unrolled(
          "quarter",
          4,
          n ->
              group.store(
                  words,
                  plus(first, n),
                  stage.alongDepth
                      ? stage.place(
                          copy,
                          plus(g, panels, side.apply(n)),
                          g,
                          Build.ZERO,
                          plus(q, deep.apply(n)))
                      : stage.place(
                          copy, plus(q, deep.apply(n)), q, panels, plus(g, side.apply(n)))));
      return;
    }
    // Each thread names one line of one quarter.
    Expr line = rest(group.thread, 8);
    Expr quarter = rest(over(group.thread, 8), 4);
    Expr from =
        stage.alongDepth
            ? stage.place(
                copy,
                plus(line, panels, side.apply(quarter)),
                line,
                Build.ZERO,
                deep.apply(quarter))
            : stage.place(copy, plus(line, deep.apply(quarter)), line, panels, side.apply(quarter));
    group.run(
        Op.LOAD_BLOCKS, format, List.of(stage.alongDepth ? 0 : 1), Build.load(words, first), from);
  }
}
