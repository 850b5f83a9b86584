package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode.Op;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.TileStep.Kind;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Turns the body of one index into that of one thread of its group. */
public final class Distribution {
  /** More turns in flight hide no more of the wait for memory. */
  private static final int MOST_COPIES = 4;

  private static final int SMALL_GROUP = 128;

  /** A memory may be padded up to a multiple of this. */
  private static final int ALIGNMENT = 1024;

  private final Group group;
  private final Factors factors;
  private final Products products;
  private final Predicate<Memory> isConstant;
  private final int copies;

  private Distribution(Group group, Factors factors, Predicate<Memory> isConstant, int copies) {
    this.group = group;
    this.factors = factors;
    this.isConstant = isConstant;
    this.copies = copies;
    products = new Products(group, factors);
  }

  /** The threads that each index of a kernel gets; 0 if it has no tiles. */
  public static int threads(Kernel kernel, MatrixUnit unit) {
    return TileStep.isIn(kernel.body()) ? Layout.of(Step.in(kernel.body()), unit).threads() : 0;
  }

  /**
   * Loads run as far ahead as local memory allows, and factors that do not fit it at all get plain
   * products.
   *
   * @param exclusive whether no other name reaches what is written in a memory
   */
  public static List<Stmt> apply(
      Kernel kernel, List<Stmt> body, MatrixUnit unit, Predicate<Memory> exclusive) {
    Layout layout = Layout.of(Step.in(kernel.body()), unit);
    MatrixUnit used = unit.neededBy(Step.in(body));
    int half = unit.localBytes() / 2 - ALIGNMENT;
    List<Stmt> whole = null;
    for (int copies = MOST_COPIES; copies > 0 && !unit.isPlain(); copies--) {
      List<Stmt> code =
          write(new Group(kernel, used, layout, tiles(body)), body, exclusive, copies);
      whole = whole == null && localBytes(code) <= unit.localBytes() ? code : whole;
      // Two small groups on a compute unit gain more than further turns in flight.
      if (layout.threads() <= SMALL_GROUP && copies > 1 && localBytes(code) <= half) {
        return code;
      } else if (whole != null && (layout.threads() > SMALL_GROUP || copies <= 2)) {
        return whole;
      }
    }
    return write(new Group(kernel, MatrixUnit.NONE, layout, tiles(body)), body, exclusive, 1);
  }

  /** With the flags of a vote, if there will be one. */
  private static long localBytes(List<Stmt> code) {
    return Walk.accessed(code).stream()
        .filter(memory -> memory.space() == Memory.Space.LOCAL)
        .mapToLong(
            memory ->
                Ints.roundUp(
                    memory.element().bytes()
                        * (int) ((Expr.Literal) memory.length()).value().bits(),
                    ALIGNMENT))
        .reduce(Step.canFault(code) ? ALIGNMENT : 0, Long::sum);
  }

  private static Set<Memory> tiles(List<Stmt> body) {
    return Step.in(body).stream()
        .filter(step -> step.kind() != Kind.STORE)
        .map(Step::result)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static List<Stmt> write(
      Group group, List<Stmt> given, Predicate<Memory> exclusive, int copies) {
    Set<Memory> written = Walk.written(given);
    written.removeIf(memory -> !memory.isBuffer());
    Predicate<Memory> isConstant =
        memory -> memory.isBuffer() && !written.contains(memory) && exclusive.test(memory);
    List<Stmt> body =
        new Scalars(group, written).list(Fusion.apply(given, group.tiles, group.unit));
    var pass =
        new Distribution(
            group, new Factors(body, group.tiles, group.unit, isConstant), isConstant, copies);
    List<Stmt> code = Tidy.tidy(Walk.rewriteExpressions(pass.list(body), Ints::folded));
    // Padding is multiplied and stored like any element, so it must hold a number.
    Set<Memory> used = Walk.accessed(code);
    List<Stmt> zeros =
        group.out.statements(
            () -> {
              for (Memory tile : group.tiles) {
                if (used.contains(group.registers(tile)) && group.isPadded(tile)) {
                  group.unrolled(
                      "n",
                      group.registerCount(tile),
                      n -> group.store(group.registers(tile), n, Build.zero(tile.element())));
                }
              }
            });
    return Walk.concat(List.of(group.declareThread()), zeros, code);
  }

  private List<Stmt> list(List<Stmt> body) {
    return group.out.statements(
        () -> {
          body.forEach(this::statement);
          products.settle();
        });
  }

  private void statement(Stmt statement) {
    Step step = Step.of(statement);
    Pipeline pipeline =
        step == null && copies > 1 && statement instanceof Stmt.Loop loop
            ? Pipeline.of(loop, load -> !products.stagesOf(load).isEmpty(), isConstant)
            : null;
    if (step != null) {
      step(step);
    } else if (pipeline != null) {
      // NVIDIA runs products one at a time if a way round the loop joins it before their wait.
      products.settledWithin(() -> group.when(pipeline.loop().test(), () -> pipelined(pipeline)));
    } else {
      if (!statement.bodies().isEmpty() || statement.isJump()) {
        products.settle();
      }
      group.out.emit(statement.map(this::withRegisters, this::list));
    }
  }

  /** Code between the steps reads only tiles of one element, which every thread holds. */
  private Expr withRegisters(Expr whole) {
    return whole.rewrite(
        e ->
            e instanceof Expr.Load load && group.tiles.contains(load.memory())
                ? group.get(load.memory(), Build.ZERO, Build.ZERO)
                : e);
  }

  private void step(Step step) {
    if (!factors.isNeeded(step)) {
      return;
    } else if (step.kind() != Kind.STORE && factors.isStreamed(step.result())) {
      products.stream(step, false);
      if (!step.isPure(isConstant)) {
        products.settle();
      }
      return;
    }
    switch (step.kind()) {
      case MAP, ROUND, COPY, DECODE -> new Elements(group, step).map();
      case TRANSPOSE, PICK -> new Elements(group, step).move();
      case REDUCE_ROWS, REDUCE_COLUMNS -> new Reduction(group, step).write();
      case PRODUCT -> products.start(step, Meanwhile.NOTHING).run();
      case STORE -> {
        // Other threads may have read these elements, or may read them next.
        group.barrier();
        new Elements(group, step).store();
      }
    }
    if (step.kind() == Kind.STORE || Step.canFault(step.body())) {
      group.barrier();
    }
  }

  /**
   * A turn waits for its own tiles, and starts to load those of a later one over those of an
   * earlier one. Products that are still in flight then need one copy more.
   */
  private void pipelined(Pipeline pipeline) {
    Stmt.Loop loop = pipeline.loop();
    Set<Label> early = pipeline.loads().stream().map(Step::label).collect(Collectors.toSet());
    List<Step> others =
        Step.in(loop.body()).stream()
            .filter(step -> factors.isNeeded(step) && !early.contains(step.label()))
            .toList();
    boolean inFlight =
        copies > 2
            && others.stream()
                .allMatch(step -> step.kind() == Kind.PRODUCT && products.canStayInFlight(step))
            && !Step.canFault(loop.body())
            && loop.body().stream()
                .allMatch(s -> s instanceof Stmt.Declare || TileStep.of(s) != null);
    int distance = copies - (inFlight ? 2 : 1);
    var current = new Variable("stage", Primitive.INT, true);
    pipeline
        .loads()
        .forEach(
            step -> products.stagesOf(step).forEach(stage -> stage.rotate(copies, current.get())));
    group.out.emit(new Stmt.Declare(current, Build.ZERO));
    group.barrier();
    Feed feed =
        BoxFeed.of(group, pipeline, copies, products::stagesOf).orElseGet(() -> new Feed(group));
    feed.open();
    Meanwhile fetch = pipeline.ahead(group, copies, feed, products::stagesOf);
    group.rolled("early", distance, unused -> fetch.round(() -> {}));
    List<Runnable> waits = new ArrayList<>();
    List<Stmt> turn =
        group.out.statements(
            () -> {
              feed.await(current.get(), distance - 1);
              Meanwhile pending = fetch;
              for (Stmt statement : loop.body()) {
                Step step = Step.of(statement);
                if (step != null && early.contains(step.label())) {
                  products.stream(step, true);
                } else if (step == null || step.kind() != Kind.PRODUCT || !factors.isNeeded(step)) {
                  statement(statement);
                } else {
                  Runnable wait = products.start(step, pending);
                  pending = Meanwhile.NOTHING;
                  if (inFlight) {
                    waits.add(wait);
                  } else {
                    wait.run();
                  }
                }
              }
              products.settle();
              pending.round(() -> {});
              if (inFlight) {
                group.run(Op.AWAIT_PRODUCTS, waits.size());
              }
              group.out.emit(Pipeline.rotate(current, copies));
            });
    group.out.emit(loop.with(turn, 1));
    waits.forEach(Runnable::run);
    feed.close();
  }
}
