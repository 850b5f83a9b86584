package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.both;
import static dev.kiln.compiler.tile.Ints.constant;
import static dev.kiln.compiler.tile.Ints.over;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.times;
import static dev.kiln.compiler.tile.Ints.xor;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode.Op;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A feed by Hopper's copy engine. One thread for each matrix starts the copy of a whole box, so the
 * others spend nothing on addresses and edges. A gate for each turn in flight tells them when its
 * boxes are there.
 */
final class BoxFeed extends Feed {
  /** The matrices that a group may describe at a time, and the ints of a description. */
  private static final int SLOTS = 4;

  private static final int WORDS = MatrixUnit.DESCRIPTION_BYTES / Integer.BYTES / SLOTS;
  private static final int MOST_LINES = 256;
  private static final Memory DESCRIPTIONS =
      new Memory(-99, "descriptions", Primitive.INT, Memory.Space.GLOBAL, -1, List.of());

  private final int copies;
  private final Map<Stage, Source> sources;
  private final Map<Stage, Expr> described = new HashMap<>();
  private final Memory work;
  private final Expr.Load round;
  private Expr first = Build.ZERO;

  private record Source(int slot, Edge edge, Edge.Access array) {
    List<Expr> view() {
      return List.of(edge.size(1), edge.size(0), array.rowStart(0), array.rowStart(1));
    }
  }

  private BoxFeed(Group group, int copies, Map<Stage, Source> sources) {
    super(group);
    this.copies = copies;
    this.sources = sources;
    work = group.memory("gates", "gates", Primitive.INT, Memory.Space.LOCAL, 2 * SLOTS * WORDS);
    round = (Expr.Load) Build.load(group.temporary("round", Primitive.INT, 1), Build.ZERO);
  }

  /**
   * Empty unless it can make all the copies of a loop. A group must not fault while one is on its
   * way.
   */
  static Optional<Feed> of(
      Group group, Pipeline pipeline, int copies, Function<Step, List<Stage>> stages) {
    List<Stmt> loop = List.of(pipeline.loop());
    Set<Variable> changing = Walk.declared(loop);
    changing.addAll(Walk.assigned(loop));
    Map<Stage, Source> sources = new LinkedHashMap<>();
    for (Step step : pipeline.loads()) {
      for (Stage stage : stages.apply(step)) {
        var filling = new Filling(group, stage, Build.ZERO);
        Edge.Access array = filling.array(step);
        if (array == null) {
          continue;
        }
        var source = new Source(sources.size(), Objects.requireNonNull(Edge.of(step)), array);
        if (filling.isPadded()
            || stage.lines > MOST_LINES
            || stage.format == Format.DOUBLE
            || source.view().stream()
                .anyMatch(
                    part ->
                        part.any(
                            e -> e instanceof Expr.Get get && changing.contains(get.variable())))) {
          return Optional.empty();
        }
        sources.put(stage, source);
      }
    }
    boolean suits =
        group.unit.kind() == MatrixUnit.Kind.WGMMA
            && !sources.isEmpty()
            && sources.size() <= Math.min(SLOTS, group.layout.threads() / Layout.WARP)
            && !Step.canFault(loop);
    return suits ? Optional.of(new BoxFeed(group, copies, sources)) : Optional.empty();
  }

  @Override
  void open() {
    Expr number = Build.zero(Primitive.LONG);
    for (int d = 2; d >= 0; d--) {
      Expr groups = Build.convert(Primitive.LONG, new Expr.Id(Expr.Id.Kind.NUM_GROUPS, d));
      Expr own = Build.convert(Primitive.LONG, new Expr.Id(Expr.Id.Kind.GROUP_ID, d));
      number =
          d == 2
              ? own
              : Build.plain(Operator.ADD, Build.plain(Operator.MULTIPLY, number, groups), own);
    }
    number = group.out.name("group", number);
    Expr hasRoom =
        Build.binary(
            Operator.LESS,
            number,
            Build.convert(Primitive.LONG, constant(MatrixUnit.MOST_DESCRIBING)));
    first =
        group.out.name(
            "first_description",
            Build.binary(
                Operator.MULTIPLY, Build.convert(Primitive.INT, number), constant(SLOTS * WORDS)));

    group.out.emit(Group.set(round, Build.ONE));
    byOne(
        0,
        () ->
            group.unrolled(
                "gate",
                copies,
                n -> group.run(Op.CREATE_GATE, Format.INT, List.of(sources.size()), gate(n))));
    // What was loaded before the loop is settled here too.
    group.run(Op.COMMIT_COPIES);
    group.awaitCopies(0);
    sources.forEach((stage, source) -> describe(stage, source, hasRoom));
  }

  private void describe(Stage stage, Source source, Expr hasRoom) {
    List<Expr> view = source.view();
    Expr fits =
        both(
            hasRoom,
            Build.binary(Operator.GREATER, view.get(0), Build.ZERO),
            Build.binary(Operator.GREATER, view.get(1), Build.ZERO),
            source.array.isAligned(group.kernel, view.get(2), stage.chunk),
            source.array.isAligned(group.kernel, view.get(3), stage.chunk));
    described.put(stage, group.out.name("described", fits));
    Expr isItsWarp =
        Build.binary(Operator.EQUAL, over(group.thread, Layout.WARP), constant(source.slot));
    group.when(
        both(isDescribed(stage), isItsWarp),
        () ->
            group.run(
                Op.DESCRIBE,
                stage.format,
                List.of(stage.panel, stage.lines),
                description(source),
                Build.load(source.array.memory, view.get(2)),
                ints(
                    view.get(0),
                    view.get(1),
                    Build.binary(Operator.SUBTRACT, view.get(3), view.get(2))),
                Build.load(work, constant(source.slot * WORDS))));
  }

  @Override
  Runnable load(Step step, Stage stage, Expr copy) {
    Source source = sources.get(stage);
    if (source == null) {
      Runnable decoding = super.load(step, stage, copy);
      return () -> {
        decoding.run();
        group.run(Op.PUBLISH);
      };
    }
    Runnable byAll =
        () -> {
          super.load(step, stage, copy).run();
          group.run(Op.COMMIT_COPIES);
          group.run(Op.AWAIT_COPIES, 0);
          group.run(Op.PUBLISH);
        };
    Consumer<Expr> box =
        panel -> {
          Expr columns = times(panel, stage.panel);
          group.run(
              Op.LOAD_BOX,
              stage.format,
              List.of(stage.panel * stage.lines * stage.format.packed.bytes()),
              stage.place(copy, Build.ZERO, Build.ZERO, columns, Build.ZERO),
              description(source),
              ints(Build.binary(Operator.ADD, source.edge.first(1), columns), source.edge.first(0)),
              gate(copy));
        };
    group.either(
        both(isDescribed(stage), source.edge.startsAt(stage.chunk)),
        () -> byOne(source.slot, () -> group.unrolled("panel", stage.width / stage.panel, box)),
        byAll);
    return () -> {};
  }

  @Override
  void loaded(Expr copy) {
    sources.values().forEach(source -> byOne(source.slot, () -> run(Op.ARRIVE, gate(copy))));
  }

  @Override
  void fetched() {}

  @Override
  void await(Expr copy, int later) {
    group.out.emit(Group.set(round, Build.select(Ints.isZero(copy), xor(round, Build.ONE), round)));
    run(Op.AWAIT_GATE, gate(copy), round);
    group.barrier();
  }

  @Override
  void close() {
    byOne(0, () -> group.unrolled("gate", copies, n -> run(Op.DESTROY_GATE, gate(n))));
  }

  private Expr isDescribed(Stage stage) {
    return Objects.requireNonNull(described.get(stage));
  }

  private Expr description(Source source) {
    return Build.load(DESCRIPTIONS, plus(first, source.slot * WORDS));
  }

  private Expr gate(Expr copy) {
    return Build.load(work, plus(times(copy, 2), SLOTS * WORDS));
  }

  private Expr ints(Expr... values) {
    Memory operands = group.temporary("operands", Primitive.INT, values.length);
    for (int i = 0; i < values.length; i++) {
      group.store(operands, constant(i), values[i]);
    }
    return Build.load(operands, Build.ZERO);
  }

  private void byOne(int warp, Runnable code) {
    group.when(Build.binary(Operator.EQUAL, group.thread, constant(warp * Layout.WARP)), code);
  }

  private void run(Op op, Expr... places) {
    group.run(op, Format.INT, List.of(), places);
  }
}
