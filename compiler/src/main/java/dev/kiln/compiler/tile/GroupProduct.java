package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.over;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.times;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode.Op;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A product that each four warps hand to their tensor cores, which read local memory themselves.
 */
final class GroupProduct extends TensorProduct {
  private static final int MOST_COLUMNS = 256;

  GroupProduct(
      Group group, Step step, Factors.Factor leftFactor, @Nullable Stage left, Stage right) {
    super(group, step, leftFactor, left, right);
  }

  static boolean suits(Group group, TileStep product) {
    return group.unit.kind() == MatrixUnit.Kind.WGMMA
        && product.format() != Format.DOUBLE
        && group.layout.down() % 4 == 0
        && group.layout.span(product.columns()) <= MOST_COLUMNS;
  }

  @Override
  void start(Meanwhile meanwhile) {
    meanwhile.round(this::issue);
  }

  private void issue() {
    Memory words = group.temporary("left_words", Primitive.INT, 4 * blocks * steps);
    BiFunction<Expr, Expr, Expr> first = (block, step) -> times(plus(times(block, steps), step), 4);
    if (left == null) {
      eachInstruction((block, step) -> pack(words, first.apply(block, step), block, step));
    }
    List<Integer> constants = new ArrayList<>(List.of(span));
    constants.addAll(left == null ? List.of(0, 0) : geometry(left));
    constants.addAll(geometry(right));
    Expr top = layout.down() == 4 ? Build.ZERO : times(over(layout.warpRow(group.thread), 4), 64);
    pin();
    group.run(Op.BEGIN_PRODUCTS);
    eachInstruction(
        (block, step) ->
            group.run(
                Op.GROUP_PRODUCT,
                format,
                constants,
                sums(block, Build.ZERO),
                left == null
                    ? Build.load(words, first.apply(block, step))
                    : corner(left, plus(top, times(block, 16 * layout.down())), step),
                corner(right, spanStart(), step)));
    group.run(Op.COMMIT_PRODUCTS);
  }

  @Override
  void finish() {
    group.run(Op.AWAIT_PRODUCTS, 0);
    pin();
  }

  private void eachInstruction(BiConsumer<Expr, Expr> code) {
    group.unrolled(
        "step", steps, step -> group.unrolled("block", blocks, block -> code.accept(block, step)));
  }

  private void pin() {
    Format type = Format.of(format.value);
    group.unrolled(
        "sum",
        group.registerCount(sums),
        n -> group.run(Op.PIN, type, List.of(), Build.load(group.registers(sums), n)));
  }

  private List<Integer> geometry(Stage stage) {
    int bytes = stage.panel * format.packed.bytes();
    return List.of(bytes, stage.alongDepth ? 0 : stage.lines * bytes);
  }

  private Expr corner(Stage stage, Expr outer, Expr step) {
    Expr deep = times(step, Stage.step(format));
    return stage.alongDepth
        ? stage.place(stage.current(), outer, Build.ZERO, Build.ZERO, deep)
        : stage.place(stage.current(), deep, Build.ZERO, outer, Build.ZERO);
  }
}
