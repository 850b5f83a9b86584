package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.divideUp;
import static dev.kiln.compiler.tile.Ints.over;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.rest;
import static dev.kiln.compiler.tile.Ints.times;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode.Op;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.List;
import java.util.function.Function;

/** Writes the steps that make, store and move the elements in registers. */
final class Elements {
  private final Group group;
  private final Layout layout;
  private final Step step;
  private final int rows;
  private final int columns;

  Elements(Group group, Step step) {
    this.group = group;
    this.step = step;
    layout = group.layout;
    rows = step.tile().rows();
    columns = step.tile().columns();
  }

  void map() {
    group.eachSlot(
        rows,
        columns,
        slot ->
            group.out.emitAll(
                reading(slot.i(), slot.j())
                    .giving(value -> Group.set(group.get(step.result(), slot.i(), slot.j()), value))
                    .at(slot.row(), slot.column())));
  }

  private Step reading(Expr i, Expr j) {
    return step.reading(memory -> group.tiles.contains(memory) ? group.get(memory, i, j) : null);
  }

  void store() {
    Runnable oneByOne =
        () ->
            group.eachOwned(
                rows,
                columns,
                slot ->
                    group.out.emitAll(reading(slot.i(), slot.j()).at(slot.row(), slot.column())));
    Edge edge = Edge.of(step);
    Edge.Access to = edge == null ? null : edge.access().orElse(null);
    int bytes = step.tile().format().packed.bytes();
    if (to == null
        || group.unit.isPlain()
        || rows == 1
        || rows != layout.paddedRows(rows)
        || columns != layout.paddedColumns(columns)
        || layout.columnSlots(columns) % (bytes == 2 ? 8 : 2) != 0
        || bytes == 1) {
      oneByOne.run();
      return;
    }
    // A thread has two neighbours, and half a sector of 32 bytes costs as much as a whole one.
    int run = bytes == 2 ? 8 : 2;
    group.either(
        to.isWhole(group.kernel, run),
        () ->
            group.unrolled(
                "i",
                layout.rowSlots(rows),
                i ->
                    group.unrolled(
                        "run",
                        layout.columnSlots(columns) / run,
                        n -> storeRun(to, i, times(n, run), run))),
        oneByOne);
  }

  private void storeRun(Edge.Access to, Expr i, Expr j, int run) {
    Memory tile = step.inputs(group.tiles).get(0);
    Expr row = layout.row(group.thread, rows, i);
    Expr column = layout.column(group.thread, columns, j);
    if (run == 2) {
      var pair = RecordType.vector((Primitive) tile.element(), 2);
      Expr value =
          new Expr.Construct(pair, List.of(group.get(tile, i, j), group.get(tile, i, plus(j, 1))));
      group.out.emit(new Stmt.Store(to.memory, value, to.index(row, column), true));
      return;
    }
    Format format = step.tile().format();
    Memory words = group.temporary("words", Primitive.INT, 4);
    group.unrolled(
        "block",
        4,
        n ->
            group.run(
                Op.PACK,
                format,
                List.of(),
                Build.load(words, n),
                group.get(tile, i, plus(j, times(n, 2)))));
    Expr first = plus(column, times(rest(group.thread, 4), 6));
    group.run(Op.TRADE, format, List.of(), to.place(row, first), Build.load(words, Build.ZERO));
  }

  /** Each element comes from some other place, so they pass through local memory in rounds. */
  void move() {
    Memory source = step.inputs(group.tiles).get(0);
    int width = Step.columns(source);
    Memory scratch = group.scratch(source.element());
    int room = group.room(source.element());
    int count = Step.rows(source) * width;
    group.rolled(
        "round",
        divideUp(count, room),
        round -> {
          Function<Expr, Expr> isNow =
              at ->
                  count <= room ? Build.TRUE : Build.binary(Operator.EQUAL, over(at, room), round);
          group.barrier();
          group.eachOwned(
              Step.rows(source),
              width,
              slot -> {
                Expr at = group.out.atom("at", plus(times(slot.row(), width), slot.column()));
                group.when(
                    isNow.apply(at),
                    () ->
                        group.store(
                            scratch, rest(at, room), group.get(source, slot.i(), slot.j())));
              });
          group.barrier();
          group.eachSlot(
              rows,
              columns,
              slot -> {
                Expr.Load to = group.get(step.result(), slot.i(), slot.j());
                Step taking =
                    step.giving(
                        value -> {
                          Expr at = ((Expr.Load) value).index();
                          return Build.when(
                              isNow.apply(at), Group.set(to, Build.load(scratch, rest(at, room))));
                        });
                group.out.emitAll(taking.at(slot.row(), slot.column()));
              });
        });
  }
}
