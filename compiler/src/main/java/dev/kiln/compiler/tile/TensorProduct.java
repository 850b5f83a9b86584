package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.divideUp;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.times;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode.Op;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a product on tensor cores, whose factors are ready. */
abstract class TensorProduct {
  final Group group;
  final Layout layout;
  final Format format;
  final Memory sums;
  final Factors.Factor leftFactor;

  /** Null if the left factor stays in its registers. */
  final @Nullable Stage left;

  final Stage right;

  /** The blocks of 16 rows that a warp has, and its columns. */
  final int blocks;

  final int span;

  /** The instructions along the depth. */
  final int steps;

  TensorProduct(
      Group group, Step step, Factors.Factor leftFactor, @Nullable Stage left, Stage right) {
    this.group = group;
    this.leftFactor = leftFactor;
    this.left = left;
    this.right = right;
    layout = group.layout;
    format = step.tile().format();
    sums = step.result();
    blocks = layout.rowSlots(step.tile().rows()) / 2;
    span = layout.span(step.tile().columns());
    steps = divideUp(leftFactor.depth(), Stage.step(format));
  }

  /** Whether registers that hold a left factor have it as an instruction wants it. */
  static boolean takesRegisters(Layout layout, Factors.Factor factor, Format format) {
    return factor.isLeft()
        && !factor.transposed()
        && layout.across() == 1
        && format.packed == Primitive.SHORT
        && factor.depth() % Stage.step(format) == 0;
  }

  abstract void start(Meanwhile meanwhile);

  /** Waits for it, and for all before it. */
  abstract void finish();

  /** The first of the four sums that a thread has in a block of 16 x 8. */
  Expr sums(Expr block, Expr eights) {
    return group.get(sums, times(block, 2), times(eights, 2));
  }

  /** Rounds a block of a left factor in registers into four words. */
  void pack(Memory words, Expr first, Expr block, Expr step) {
    Expr.Load values = group.get(leftFactor.tile(), times(block, 2), times(step, 4));
    group.unrolled(
        "word",
        4,
        n ->
            group.run(
                Op.PACK,
                format,
                List.of(),
                Build.load(words, plus(first, n)),
                Build.load(values.memory(), plus(values.index(), times(n, 2)))));
  }

  /** The first column of this warp's span. */
  Expr spanStart() {
    return times(layout.warpColumn(group.thread), span);
  }
}
