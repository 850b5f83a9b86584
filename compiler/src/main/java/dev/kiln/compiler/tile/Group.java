package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.below;
import static dev.kiln.compiler.tile.Ints.both;
import static dev.kiln.compiler.tile.Ints.constant;
import static dev.kiln.compiler.tile.Ints.divideUp;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.rest;
import static dev.kiln.compiler.tile.Ints.times;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode;
import dev.kiln.compiler.ir.Opcode.Op;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The code of one thread of a group as it is written, with its registers and its local memory. */
final class Group {
  final Emitter out = new Emitter();
  final Kernel kernel;
  final MatrixUnit unit;
  final Layout layout;
  final Set<Memory> tiles;
  final Expr thread;

  private final Map<Object, Memory> memories = new HashMap<>();
  private final int scratchBytes;

  /** One of a thread's elements: its two slots, and its place in the tile. */
  record Slot(Expr i, Expr j, Expr row, Expr column) {}

  Group(Kernel kernel, MatrixUnit unit, Layout layout, Set<Memory> tiles) {
    this.kernel = kernel;
    this.unit = unit;
    this.layout = layout;
    this.tiles = tiles;
    thread = new Variable("thread", Primitive.INT, false).get();
    scratchBytes =
        unit.isPlain() && tiles.stream().map(Memory::element).distinct().count() == 1
            ? 16_384
            : 8192;
  }

  /** The mask changes nothing, but tells a driver how small the number is. */
  Stmt declareThread() {
    return new Stmt.Declare(
        ((Expr.Get) thread).variable(),
        rest(new Expr.Id(Expr.Id.Kind.LOCAL_ID, 0), layout.threads()));
  }

  /** The memory for a key, which is made at its first use. */
  Memory memory(Object key, String name, Type element, Memory.Space space, int length) {
    return memories.computeIfAbsent(
        key,
        unused ->
            new Memory(
                -100 - memories.size(), name, element, space, -1, List.of(constant(length))));
  }

  /** Private memory for the step in hand. */
  Memory temporary(String name, Type element, int length) {
    return memory(new Object(), name, element, Memory.Space.PRIVATE, length);
  }

  /** Local memory that any step may use between two barriers. */
  Memory scratch(Type element) {
    return memory(
        element, "shared_" + element.javaName() + "s", element, Memory.Space.LOCAL, room(element));
  }

  int room(Type element) {
    return scratchBytes / element.bytes();
  }

  int registerCount(Memory tile) {
    return layout.rowSlots(Step.rows(tile)) * layout.columnSlots(Step.columns(tile));
  }

  boolean isPadded(Memory tile) {
    return layout.paddedRows(Step.rows(tile)) > Step.rows(tile)
        || layout.paddedColumns(Step.columns(tile)) > Step.columns(tile);
  }

  Memory registers(Memory tile) {
    return memory(tile, tile.name(), tile.element(), Memory.Space.PRIVATE, registerCount(tile));
  }

  Expr.Load get(Memory tile, Expr i, Expr j) {
    return (Expr.Load)
        Build.load(registers(tile), layout.register(Step.rows(tile), Step.columns(tile), i, j));
  }

  static Stmt set(Expr.Load place, Expr value) {
    return Build.store(place.memory(), place.index(), value);
  }

  void store(Memory memory, Expr index, Expr value) {
    out.emit(Build.store(memory, index, value));
  }

  /** Writes code for each element of a tile that this thread holds. */
  void eachSlot(int rows, int columns, Consumer<Slot> code) {
    unrolled(
        "i",
        layout.rowSlots(rows),
        i -> {
          Expr row = out.atom("tile_row", layout.row(thread, rows, i));
          unrolled(
              "j",
              layout.columnSlots(columns),
              j -> {
                Expr column = out.atom("tile_column", layout.column(thread, columns, j));
                when(
                    both(hasRow(rows, row), hasColumn(columns, column)),
                    () -> code.accept(new Slot(i, j, row, column)));
              });
        });
  }

  /** The same in only one of the threads that hold an element. */
  void eachOwned(int rows, int columns, Consumer<Slot> code) {
    when(layout.isOwner(thread, rows, columns), () -> eachSlot(rows, columns, code));
  }

  Expr hasRow(int rows, Expr row) {
    return below(row, layout.paddedRows(rows), rows);
  }

  Expr hasColumn(int columns, Expr column) {
    return below(column, layout.paddedColumns(columns), columns);
  }

  /** A loop whose counter becomes a constant, so that it can choose registers. */
  void unrolled(String name, int count, Consumer<Expr> body) {
    loop(name, constant(count), Stmt.Loop.WHOLE, body);
  }

  void rolled(String name, int count, Consumer<Expr> body) {
    loop(name, constant(count), 1, body);
  }

  void loop(String name, Expr count, int unroll, Consumer<Expr> body) {
    if (count.equals(Build.ONE)) {
      body.accept(Build.ZERO);
      return;
    } else if (count.equals(Build.ZERO)) {
      return;
    }
    var counter = new Variable(name, Primitive.INT, true);
    out.emitAll(
        Build.count(
            counter,
            Build.ZERO,
            count,
            Build.ONE,
            unroll,
            out.statements(() -> body.accept(counter.get()))));
  }

  /** Shares some turns out among the threads. */
  void shared(int count, int unroll, Consumer<Expr> body) {
    int turns = divideUp(count, layout.threads());
    loop(
        "turn",
        constant(turns),
        unroll,
        turn -> {
          Expr part = out.atom("part", plus(thread, times(turn, layout.threads())));
          when(below(part, turns * layout.threads(), count), () -> body.accept(part));
        });
  }

  void when(Expr test, Runnable then) {
    either(test, then, () -> {});
  }

  void either(Expr test, Runnable then, Runnable otherwise) {
    if (test instanceof Expr.Literal) {
      (test.equals(Build.TRUE) ? then : otherwise).run();
    } else {
      out.emit(new Stmt.If(test, out.statements(then), out.statements(otherwise)));
    }
  }

  /** Waits for the copies of all threads, but for their latest batches. */
  void awaitCopies(int batches) {
    run(Op.AWAIT_COPIES, batches);
    if (unit.kind() == MatrixUnit.Kind.WGMMA) {
      run(Op.PUBLISH);
    }
    barrier();
  }

  void barrier() {
    out.emit(new Stmt.Barrier(List.of()));
  }

  void run(Op op, Format format, List<Integer> constants, Expr... places) {
    out.emit(new Stmt.Instruction(new Opcode(op, format, constants), List.of(places)));
  }

  /** An instruction without places. */
  void run(Op op, Integer... constants) {
    run(op, Format.INT, List.of(constants));
  }
}
