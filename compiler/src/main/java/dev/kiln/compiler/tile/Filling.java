package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.below;
import static dev.kiln.compiler.tile.Ints.both;
import static dev.kiln.compiler.tile.Ints.over;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.rest;
import static dev.kiln.compiler.tile.Ints.times;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode.Op;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.Constant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the code that puts a factor in its {@link Stage}, a chunk for each thread at a time. */
final class Filling {
  private final Group group;
  private final Stage stage;
  private final Expr copy;
  private final int chunks;

  /** Whether the lines are the tile's columns. */
  private final boolean turned;

  /** The lines that the tile has, and their elements. The rest are padding. */
  private final int lines;

  private final int width;

  Filling(Group group, Stage stage, Expr copy) {
    this.group = group;
    this.stage = stage;
    this.copy = copy;
    chunks = stage.width / stage.chunk;
    turned = stage.alongDepth != stage.factor.alongDepth();
    lines = stage.alongDepth ? stage.factor.outer() : stage.factor.depth();
    width = stage.alongDepth ? stage.factor.depth() : stage.factor.outer();
  }

  boolean isPadded() {
    return lines < stage.lines || width < stage.width;
  }

  /** The product of the two factors' padding is -0, which changes no sum. */
  private Expr padding() {
    return Build.convert(
        stage.format.value, new Expr.Literal(Constant.of(stage.factor.isLeft() ? -0.0 : 0.0)));
  }

  /** From the registers that hold it. */
  void fromRegisters() {
    Memory tile = stage.factor.tile();
    if (isPadded()) {
      eachChunk((line, first) -> put(stage.place(copy, line, first), (e, value) -> {}));
      group.barrier();
    }
    group.eachOwned(
        Step.rows(tile),
        Step.columns(tile),
        slot -> {
          Expr to =
              turned
                  ? stage.place(copy, slot.column(), slot.row())
                  : stage.place(copy, slot.row(), slot.column());
          group.run(Op.PUT, stage.format, List.of(1), to, group.get(tile, slot.i(), slot.j()));
        });
  }

  /** The array whose chunks a step copies as they are, if it does. */
  Edge.@Nullable Access array(Step source) {
    Edge edge = turned ? null : Edge.of(source);
    return edge == null || source.tile().format() != stage.format
        ? null
        : edge.access().orElse(null);
  }

  /** Starts the copies or the loads of the step that makes it, and gives what writes the rest. */
  Runnable from(Step source) {
    Edge edge = turned ? null : Edge.of(source);
    Edge.Access array = array(source);
    Runnable carefully =
        () ->
            eachChunk(
                (line, first) -> {
                  if (edge != null && array != null) {
                    copyCarefully(source, edge, array, line, first);
                  } else {
                    compute(source, line, first);
                  }
                });
    int threads = group.layout.threads();
    boolean regular =
        edge != null && !isPadded() && threads % chunks == 0 && lines % (threads / chunks) == 0;
    if (array != null) {
      group.either(
          regular ? array.isWhole(group.kernel, stage.chunk) : Build.FALSE,
          () ->
              quickly(
                  part ->
                      group.run(
                          Op.COPY,
                          stage.format,
                          List.of(Stage.CHUNK_BYTES),
                          part.to,
                          array.place(part.line, part.first))),
          carefully);
      return () -> {};
    }
    return edge != null && regular && !Step.canFault(source.body())
        ? decode(edge, carefully)
        : carefully;
  }

  private Runnable decode(Edge edge, Runnable carefully) {
    Expr whole = both(edge.passesEverywhere(), edge.startsAt(stage.chunk));
    var early = new EarlyLoads(group, lines * width / group.layout.threads());
    BiFunction<Chunk, Expr, Expr> number = (part, e) -> plus(times(part.turn, stage.chunk), e);
    Consumer<Chunk> loads =
        part ->
            group.unrolled(
                "e",
                stage.chunk,
                e ->
                    part.emit(
                        early.loading(
                            edge.inside(part.first, stage.chunk, e), number.apply(part, e)),
                        e));
    Consumer<Chunk> values =
        part ->
            put(
                part.to,
                (e, value) ->
                    part.emit(
                        early
                            .using(edge.inside(part.first, stage.chunk, e), number.apply(part, e))
                            .giving(value),
                        e));
    group.when(whole, () -> quickly(loads));
    return () -> group.either(whole, () -> quickly(values), carefully);
  }

  /** One of a thread's chunks, and its place in the stage. */
  private final class Chunk {
    final Expr turn;
    final Expr line;
    final Expr first;
    final Expr to;

    Chunk(Expr turn, Expr line, Expr first, Expr to) {
      this.turn = turn;
      this.line = line;
      this.first = first;
      this.to = to;
    }

    void emit(Step step, Expr element) {
      group.out.emitAll(step.at(line, plus(first, element)));
    }
  }

  /** Each thread keeps to one column of chunks, so its addresses differ by constants. */
  private void quickly(Consumer<Chunk> code) {
    int apart = group.layout.threads() / chunks;
    Expr top = group.out.atom("top", over(group.thread, chunks));
    Expr first = group.out.atom("first", times(rest(group.thread, chunks), stage.chunk));
    group.unrolled(
        "turn",
        lines / apart,
        turn -> {
          Expr line = group.out.atom("line", plus(top, times(turn, apart)));
          code.accept(
              new Chunk(
                  turn,
                  line,
                  first,
                  stage.place(copy, line, apart % 8 == 0 ? top : line, Build.ZERO, first)));
        });
  }

  private void copyCarefully(Step source, Edge edge, Edge.Access array, Expr line, Expr first) {
    Expr last = plus(first, stage.chunk - 1);
    int bytes = stage.format.packed.bytes();
    group.either(
        both(
            has(line, last),
            edge.passes(line, first),
            edge.passes(line, last),
            array.isAligned(group.kernel, array.index(line, first), stage.chunk)),
        () ->
            group.run(
                Op.COPY,
                stage.format,
                List.of(Stage.CHUNK_BYTES),
                stage.place(copy, line, first),
                array.place(line, first)),
        () -> {
          if (bytes < Integer.BYTES) {
            compute(source, line, first);
            return;
          }
          group.unrolled(
              "e",
              stage.chunk,
              e -> {
                Expr element = plus(first, e);
                Expr.Load to = stage.place(copy, line, element);
                group.either(
                    both(has(line, element), edge.passes(line, element)),
                    () ->
                        group.run(
                            Op.COPY, stage.format, List.of(bytes), to, array.place(line, element)),
                    () ->
                        group.out.emit(
                            Group.set(
                                to,
                                Build.select(
                                    has(line, element), Build.zero(to.type()), padding()))));
              });
        });
  }

  private void compute(Step source, Expr line, Expr first) {
    put(
        stage.place(copy, line, first),
        (e, value) -> {
          Expr element = plus(first, e);
          Step giving = source.giving(value);
          group.when(
              has(line, element),
              () ->
                  group.out.emitAll(turned ? giving.at(element, line) : giving.at(line, element)));
        });
  }

  private Expr has(Expr line, Expr element) {
    return both(below(line, stage.lines, lines), below(element, stage.width, width));
  }

  private void eachChunk(BiConsumer<Expr, Expr> code) {
    group.shared(
        stage.lines * chunks,
        1,
        part -> {
          // The threads of a warp read neighbours in the tile's rows.
          Expr line = turned ? rest(part, stage.lines) : over(part, chunks);
          Expr chunk = turned ? over(part, stage.lines) : rest(part, chunks);
          code.accept(
              group.out.atom("line", line), group.out.atom("first", times(chunk, stage.chunk)));
        });
  }

  /** Writes a chunk. The code for each of its elements gets the statement that sets that. */
  private void put(Expr to, BiConsumer<Expr, Function<Expr, Stmt>> element) {
    Memory values = group.temporary("values", stage.format.value, stage.chunk);
    group.unrolled(
        "e",
        stage.chunk,
        e -> {
          group.store(values, e, padding());
          element.accept(e, value -> Build.store(values, e, value));
        });
    group.run(Op.PUT, stage.format, List.of(stage.chunk), to, Build.load(values, Build.ZERO));
  }
}
