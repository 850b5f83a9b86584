package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Touch;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Copier;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What is left of a kernel with tiles if it only says which elements it touches. That needs no
 * array's elements, so the host can run it before a launch, and takes one turn for a whole tile.
 *
 * <p>Each access becomes a report, whose site has its number in {@link #touches}. The values are
 * the index for the first element of the tile, and what a row and a column add to it; and then, for
 * the rows and for the columns, the first in the matrix, the matrix's count and the tile's. A
 * report without values stands for all of an array.
 */
public final class Footprints {
  /** Those of an access outside a tile. */
  private static final List<Expr> ONE_LINE = List.of(Build.ZERO, Build.ONE, Build.ONE);

  private static final Expr NO_EDGE = Build.integer(Integer.MAX_VALUE);

  public final List<Touch> touches = new ArrayList<>();
  public final List<Stmt> body;

  private final boolean sure;

  /** The row and the column within a tile, for every step. */
  private final List<Variable> counters =
      List.of(new Variable("r", Primitive.INT, false), new Variable("c", Primitive.INT, false));

  private final Map<Variable, List<Expr>> slopes = new HashMap<>();
  private Foresight sight;

  /**
   * @param inputs those whose accesses count
   * @param sure whether to leave out what data decide, or else to take all that they might
   */
  public Footprints(Kernel kernel, Set<Integer> inputs, boolean sure) {
    this.sure = sure;
    slopes.put(counters.get(0), List.of(Build.ONE, Build.ZERO));
    slopes.put(counters.get(1), List.of(Build.ZERO, Build.ONE));
    List<Stmt> plain =
        Walk.rewriteExpressions(
            Walk.rewrite(kernel.body(), Footprints::withoutContinue),
            e -> e instanceof Expr.Checked checked ? checked.value() : e);
    List<Stmt> reporting =
        Touch.before(plain, t -> inputs.contains(t.memory().input()) ? report(t) : List.of());
    sight = new Foresight(reporting, counters);
    List<Stmt> flat = Walk.rewrite(reporting, this::flat);
    sight = new Foresight(flat, counters);
    List<Stmt> first = Copier.copy(foreseen(flat), Map.of());
    body = needed(Copier.copy(Walk.rewriteExpressions(first, Footprints::folded), Map.of()));
  }

  /** Whether it reads, writes, and does one of the two in a tile. */
  public boolean mayClash() {
    List<Touch> left =
        Walk.statements(body, Stmt.Report.class).stream()
            .map(report -> touches.get(report.site().number()))
            .toList();
    return left.stream().anyMatch(Touch::reads)
        && left.stream().anyMatch(Touch::writes)
        && left.stream().anyMatch(Touch::inTile);
  }

  /** Data that end one turn of a loop then leave its counter known. */
  private static List<Stmt> withoutContinue(Stmt statement) {
    if (!(statement instanceof Stmt.Loop loop)
        || !Walk.jumpsOut(loop.body()).contains(new Stmt.Continue(loop.label()))) {
      return List.of(statement);
    }
    return List.of(
        loop.with(List.of(ending(Set.of(new Stmt.Continue(loop.label())), loop.body())), 0));
  }

  /** A block that some jumps leave, in place of going where they did. */
  private static Stmt ending(Set<Stmt> jumps, List<Stmt> body) {
    var end = new Label("end");
    return new Stmt.Block(
        end,
        Walk.rewrite(
            body, s -> List.of(s.isJump() && jumps.contains(s) ? new Stmt.Break(end) : s)));
  }

  private List<Stmt> report(Touch touch) {
    var site = new Site(touches.size(), "", Site.Message.NONE, "", List.of());
    touches.add(touch);
    List<Stmt> lanes = new ArrayList<>();
    for (int lane = 0; lane < touch.elements(); lane++) {
      lanes.add(new Stmt.Report(site, List.of(Build.offset(touch.index(), Build.integer(lane)))));
    }
    return lanes;
  }

  /** The code for the first element of a step, whose reports know its size and its edges. */
  private List<Stmt> flat(Stmt statement) {
    Step step = Step.of(statement);
    if (step == null) {
      return List.of(statement);
    }
    Edge edge = Edge.of(step);
    List<Stmt> code = edge == null ? step.body() : edge.passed();
    List<Stmt> start = new ArrayList<>();
    List<Expr> lines = new ArrayList<>();
    for (int d = 0; d < 2; d++) {
      Variable counter = d == 0 ? step.row() : step.column();
      Variable own = counters.get(d);
      start.add(new Stmt.Declare(own, Build.ZERO));
      code = Walk.rewriteExpressions(code, e -> e.equals(counter.get()) ? own.get() : e);
      Expr count = Build.integer(d == 0 ? step.tile().rows() : step.tile().columns());
      if (edge == null) {
        lines.addAll(List.of(Build.ZERO, NO_EDGE, count));
        continue;
      }
      boolean hasSize = sight.knows(edge.size(d));
      Expr size = hasSize ? edge.size(d) : NO_EDGE;
      boolean hasPlace = sight.knows(edge.first(d));
      if (sure && !(hasSize && hasPlace)) {
        return List.of();
      } else if (hasPlace) {
        lines.addAll(List.of(edge.first(d), size, count));
      } else {
        // Wherever data put the tile, it stays inside its matrix.
        Expr line = edge.line(d);
        code = Walk.rewriteExpressions(code, e -> e.equals(line) ? own.get() : e);
        lines.addAll(List.of(Build.ZERO, size, size));
      }
    }
    List<Stmt> sized =
        Walk.rewrite(
            code,
            s ->
                List.of(
                    s instanceof Stmt.Report report
                        ? new Stmt.Report(report.site(), both(report.expressions(), lines))
                        : s));
    return List.of(new Stmt.Block(new Label("step"), Walk.concat(start, sized)));
  }

  private List<Stmt> foreseen(List<Stmt> statements) {
    return statements.stream().flatMap(s -> foreseen(s).stream()).toList();
  }

  private List<Stmt> foreseen(Stmt statement) {
    Variable set = Foresight.setBy(statement);
    if (set != null) {
      return sight.knows(set.get()) ? withSlopes(statement, set) : List.of();
    } else if (statement instanceof Stmt.Report report) {
      return foreseen(report);
    } else if (statement instanceof Stmt.Fault) {
      return sure ? List.of(new Stmt.Return(null)) : List.of();
    } else if (statement.bodies().isEmpty()) {
      return statement.isJump() ? List.of(statement) : List.of();
    } else if (sight.follows(statement)) {
      return List.of(statement.map(e -> e, this::foreseen));
    } else if (sure) {
      return Walk.jumpsOut(List.of(statement)).isEmpty()
          ? List.of()
          : List.of(new Stmt.Return(null));
    }
    // One turn of a loop stands for all, since what it carries to the next is unknown.
    Stream<List<Stmt>> ways =
        statement instanceof Stmt.Loop loop
            ? Stream.of(Walk.concat(loop.head(), loop.body(), loop.step()))
            : statement.bodies().stream();
    return foreseen(ways.map(way -> ending(Walk.jumpsOut(way), way)).toList());
  }

  private List<Stmt> foreseen(Stmt.Report report) {
    List<Expr> values = report.expressions();
    Expr index = values.get(0);
    if (!sight.knows(index)) {
      return sure ? List.of() : List.of(new Stmt.Report(report.site(), List.of()));
    }
    List<Expr> lines =
        values.size() == 1 ? both(ONE_LINE, ONE_LINE) : values.subList(1, values.size());
    return List.of(
        new Stmt.Report(
            report.site(), both(List.of(index, slope(index, 0), slope(index, 1)), lines)));
  }

  /** A variable that moves with the element has a slope along each side of the tile. */
  private List<Stmt> withSlopes(Stmt statement, Variable set) {
    List<Stmt> all = new ArrayList<>(List.of(statement));
    if (sight.moves(set.get()) && !counters.contains(set)) {
      List<Expr> both = new ArrayList<>();
      for (int d = 0; d < 2; d++) {
        Expr slope = slope(statement.expressions().get(0), d);
        if (!slope.isAtom() || !slope.isStable()) {
          var named = new Variable("slope", Primitive.INT, false);
          all.add(new Stmt.Declare(named, slope));
          slope = named.get();
        }
        both.add(slope);
      }
      slopes.put(set, both);
    }
    return all;
  }

  /** What a linear value gains from one row to the next for 0, and from a column for 1. */
  private Expr slope(Expr value, int dimension) {
    if (!sight.moves(value)) {
      return Build.ZERO;
    } else if (value instanceof Expr.Get get) {
      return Objects.requireNonNull(slopes.get(get.variable())).get(dimension);
    }
    var binary = (Expr.Binary) value;
    Expr left = slope(binary.left(), dimension);
    Expr right = slope(binary.right(), dimension);
    Operator operator = binary.operator();
    if (operator == Operator.ADD || operator == Operator.SUBTRACT) {
      return right.equals(Build.ZERO) ? left : Build.binary(operator, left, right);
    }
    boolean leftMoves = sight.moves(binary.left());
    Expr moving = leftMoves ? left : right;
    Expr factor = leftMoves ? binary.right() : binary.left();
    return moving.equals(Build.ZERO) ? moving : Build.binary(operator, moving, factor);
  }

  /** The host interprets each operation for each index, and most are on the counters' zeros. */
  private static Expr folded(Expr value) {
    if (value instanceof Expr.Binary binary
        && (binary.operator() == Operator.ADD || binary.operator() == Operator.MULTIPLY)) {
      int neutral =
          binary.operands().indexOf(binary.operator() == Operator.ADD ? Build.ZERO : Build.ONE);
      return neutral < 0 ? value : binary.operands().get(1 - neutral);
    }
    return value;
  }

  /** Drops what no report rests on, such as a loop of products over other arrays. */
  private static List<Stmt> needed(List<Stmt> body) {
    Set<Variable> read = new HashSet<>();
    while (true) {
      List<Stmt> kept = needed(body, read);
      if (!read.addAll(
          Walk.expressions(kept, Expr.Get.class).stream().map(Expr.Get::variable).toList())) {
        return kept;
      }
    }
  }

  private static List<Stmt> needed(List<Stmt> body, Set<Variable> read) {
    return body.stream()
        .filter(
            s ->
                (s instanceof Stmt.Declare declare && read.contains(declare.variable()))
                    || Walk.has(List.of(s), Stmt.Report.class)
                    || !Walk.jumpsOut(List.of(s)).isEmpty()
                    || !Collections.disjoint(read, Walk.assigned(List.of(s))))
        .map(s -> s.map(e -> e, nested -> needed(nested, read)))
        .toList();
  }

  private static List<Expr> both(List<Expr> first, List<Expr> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
