package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.and;
import static dev.kiln.compiler.tile.Ints.constant;
import static dev.kiln.compiler.tile.Ints.divideUp;
import static dev.kiln.compiler.tile.Ints.over;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.rest;
import static dev.kiln.compiler.tile.Ints.times;
import static dev.kiln.compiler.tile.Ints.xor;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode.Op;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.ir.TileStep.Kind;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Writes a reduction: each thread joins its own elements, and then those that share a line meet.
 */
final class Reduction {
  private final Group group;
  private final Layout layout;
  private final Step step;
  private final Memory source;
  private final Memory totals;
  private final boolean ofRows;
  private final int lines;

  Reduction(Group group, Step step) {
    this.group = group;
    this.step = step;
    layout = group.layout;
    source = step.inputs(group.tiles).get(0);
    totals = group.registers(step.result());
    ofRows = step.kind() == Kind.REDUCE_ROWS;
    lines = group.registerCount(step.result());
  }

  void write() {
    int slots =
        ofRows ? layout.columnSlots(Step.columns(source)) : layout.rowSlots(Step.rows(source));
    group.unrolled(
        "line",
        lines,
        line -> {
          Function<Expr, Expr> element =
              k -> ofRows ? group.get(source, line, k) : group.get(source, k, line);
          group.store(totals, line, element.apply(Build.ZERO));
          group.unrolled(
              "k",
              slots - 1,
              k ->
                  group.when(
                      has(group.thread, plus(k, 1)), () -> join(line, element.apply(plus(k, 1)))));
        });
    int sharing = ofRows ? layout.sharingRows() : layout.sharingColumns();
    // A thread that faults waits at the next barrier, so the others must not wait for it elsewhere.
    boolean swaps = !group.unit.isPlain() && !Step.canFault(step.body());
    for (int bit = 1; swaps && bit < Layout.WARP; bit *= 2) {
      if ((sharing & bit) != 0) {
        bySwapping(bit);
      }
    }
    int others = swaps ? sharing & -Layout.WARP : sharing;
    if (others != 0) {
      throughMemory(others, sharing - others);
    }
  }

  private void bySwapping(int bit) {
    Memory theirs = group.temporary("theirs", source.element(), 1);
    Expr taken = Build.load(theirs, Build.ZERO);
    Format format = Format.of((Primitive) source.element());
    group.unrolled(
        "line",
        lines,
        line -> {
          group.run(Op.SWAP, format, List.of(bit), taken, Build.load(totals, line));
          int met = (ofRows ? layout.sharingRows() : layout.sharingColumns()) & (bit - 1);
          Expr mine = and(group.thread, ~met);
          group.when(
              has(xor(mine, constant(bit)), Build.ZERO),
              () ->
                  group.either(
                      has(mine, Build.ZERO),
                      () -> {
                        // Both threads put the lower one's total first, so that they agree.
                        Expr own = group.out.name("own", Build.load(totals, line));
                        Expr lower =
                            Build.binary(Operator.EQUAL, and(group.thread, bit), Build.ZERO);
                        group.store(totals, line, Build.select(lower, own, taken));
                        join(line, group.out.name("later", Build.select(lower, taken, own)));
                      },
                      () -> group.store(totals, line, taken)));
        });
  }

  /**
   * Each thread joins the totals of all that differ from it in some bits, starting with the first.
   */
  private void throughMemory(int bits, int met) {
    Memory scratch = group.scratch(source.element());
    int threads = layout.threads();
    int room = Math.min(lines, group.room(source.element()) / threads);
    Expr first = group.out.name("first", and(group.thread, ~(bits | met)));
    // The bits are in at most two runs, between which a count must jump.
    int low = bits & ~(bits + Integer.lowestOneBit(bits));
    int lowCount = 1 << Integer.bitCount(low);
    group.rolled(
        "round",
        divideUp(lines, room),
        round -> {
          Consumer<Consumer<Expr>> eachLine =
              code ->
                  group.unrolled(
                      "line",
                      lines,
                      line ->
                          group.when(
                              lines == room
                                  ? Build.TRUE
                                  : Build.binary(Operator.EQUAL, over(line, room), round),
                              () -> code.accept(line)));
          BiFunction<Expr, Expr, Expr> at =
              (line, thread) -> plus(times(rest(line, room), threads), thread);
          group.barrier();
          eachLine.accept(
              line -> group.store(scratch, at.apply(line, group.thread), Build.load(totals, line)));
          group.barrier();
          eachLine.accept(
              line -> group.store(totals, line, Build.load(scratch, at.apply(line, first))));
          group.rolled(
              "peer",
              (1 << Integer.bitCount(bits)) - 1,
              n -> {
                Expr other =
                    group.out.name(
                        "other",
                        plus(
                            first,
                            times(rest(plus(n, 1), lowCount), Integer.lowestOneBit(low)),
                            times(over(plus(n, 1), lowCount), Integer.lowestOneBit(bits - low))));
                group.when(
                    has(other, Build.ZERO),
                    () ->
                        eachLine.accept(
                            line -> join(line, Build.load(scratch, at.apply(line, other)))));
              });
        });
  }

  /** Whether a thread's slot along a line is no padding. */
  private Expr has(Expr thread, Expr slot) {
    return ofRows ? hasColumn(thread, slot) : hasRow(thread, slot);
  }

  private Expr hasRow(Expr thread, Expr slot) {
    return group.hasRow(Step.rows(source), layout.row(thread, Step.rows(source), slot));
  }

  private Expr hasColumn(Expr thread, Expr slot) {
    return group.hasColumn(Step.columns(source), layout.column(thread, Step.columns(source), slot));
  }

  /** One turn of the step's loop, on a total and another value. */
  private void join(Expr line, Expr value) {
    List<Stmt> once = new ArrayList<>();
    for (Stmt statement : step.body()) {
      Expr element = statement instanceof Stmt.Loop ? value : Build.load(totals, line);
      List<Stmt> code =
          statement instanceof Stmt.Loop loop
              ? Walk.concat(loop.head(), loop.body())
              : List.of(statement);
      once.addAll(step.with(code).reading(tile -> tile.equals(source) ? element : null).body());
    }
    group.when(
        ofRows ? hasRow(group.thread, line) : hasColumn(group.thread, line),
        () ->
            group.out.emitAll(
                step.with(once)
                    .giving(total -> Build.store(totals, line, total))
                    .at(Build.ZERO, Build.ZERO)));
  }
}
