package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.processor.model.KernelForm;
import dev.kiln.processor.pass.TileVariables;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Refuses the uses of tiles that a group of threads could not share out. */
final class TileRules {
  private static final int MOST_LINES = 512;
  private static final int MOST_ELEMENTS = 65_536;

  private final Lowering lowering;
  private final Map<Label, List<Position>> trails = new HashMap<>();

  /** Tiles that do not fit each other are an error only if a run can bring them together. */
  private final Map<Site, Finding> misfits = new HashMap<>();

  TileRules(Lowering lowering) {
    this.lowering = lowering;
  }

  void note(Label step, Position at) {
    trails.put(step, trail(at));
  }

  /** A number of rows or columns; 0 after an error. */
  int side(Expr value, Position at) {
    if (!(constant(value) instanceof Expr.Literal literal)) {
      size(
          at,
          "The size of a tile must be a constant. Load tiles of a fixed size in a loop, as those past an edge are filled with zeros. To choose among a few sizes, call a helper with each in a branch of its own");
    } else if (literal.value().bits() < 1 || literal.value().bits() > MOST_LINES) {
      size(at, "A tile has 1 to 512 rows and columns, not " + literal.value().bits());
    } else {
      return (int) literal.value().bits();
    }
    return 0;
  }

  boolean allows(int rows, int columns, Position at) {
    if (rows * columns > MOST_ELEMENTS) {
      size(at, "A tile has at most 65,536 elements, not " + rows + " x " + columns);
    }
    return rows * columns <= MOST_ELEMENTS;
  }

  void fit(Expr first, Expr second, String what, Position at) {
    if (constant(first) instanceof Expr.Literal a
        && constant(second) instanceof Expr.Literal b
        && !a.equals(b)) {
      String text = "The " + what + " differ: " + a.value().bits() + " and " + b.value().bits();
      Site site = lowering.site("java.lang.IllegalArgumentException", text, at);
      misfits.put(site, new Finding(Problem.TILE_SIZE, List.of(text), trail(at)));
      lowering.fault(site);
    }
  }

  private Expr constant(Expr value) {
    if (value instanceof Expr.Get get) {
      return lowering.out.definition(get.variable()).map(this::constant).orElse(value);
    }
    Expr folded = value.map(this::constant);
    return folded instanceof Expr.Binary binary
        ? Build.binary(binary.operator(), binary.left(), binary.right())
        : folded instanceof Expr.Select select
            ? Build.select(select.test(), select.then(), select.otherwise())
            : folded instanceof Expr.Checked checked && checked.kind() == Expr.Checked.Kind.DIVISOR
                ? checked.value()
                : folded;
  }

  /** Gives the tiles of a tidy body their memories, and reports what is wrong with them. */
  List<Stmt> settle(List<Stmt> body, KernelForm kernel) {
    if (trails.isEmpty()) {
      return body;
    }
    Walk.statements(body, Stmt.Fault.class).stream()
        .map(fault -> misfits.get(fault.site()))
        .filter(Objects::nonNull)
        .distinct()
        .forEach(this::report);
    List<Stmt.Loop> steps =
        Walk.statements(body, Stmt.Loop.class).stream()
            .filter(loop -> loop.label().tile() != null)
            .toList();
    if (steps.isEmpty()) {
      return body;
    } else if (kernel.grouped() || !kernel.group().isEmpty() || kernel.reduction() != null) {
      refuse(
          steps.get(0),
          "use tiles together with a WorkItem, a group size, @Local or @Reduce",
          "Take @Index parameters, each of which gets a group, and write the results to an array");
      return body;
    }
    steps.forEach(step -> check(step, body));
    return TileVariables.resolve(body, lowering.scope::memoryNumber)
        .orElseGet(
            () -> {
              refuse(steps.get(0), "keep one across a recursive call", "Use a loop");
              return body;
            });
  }

  private void check(Stmt.Loop step, List<Stmt> kernel) {
    List<Stmt> body = step.body();
    TileStep tile = Objects.requireNonNull(step.label().tile());
    Set<Memory> written = Walk.written(body);
    written.removeIf(memory -> tile.kind() == TileStep.Kind.STORE || memory.equals(tile.result()));
    List<Stmt> others = Walk.rewrite(kernel, s -> isStep(s, step) ? List.of() : List.of(s));
    if (TileStep.isIn(body)) {
      refuse(step, "use one inside the lambda of another", "Join the two with combine");
    } else if (!Walk.jumpsOut(body).isEmpty()) {
      refuse(step, "catch what the lambda of one throws", "Catch it inside the lambda");
    } else if (lowering.stack.isIn(body)) {
      refuse(step, "call a recursive method in the lambda of one", "Use a loop");
    } else if (!Walk.declared(body).containsAll(Walk.assigned(body))
        || Walk.has(body, Stmt.Effect.class)
        || written.stream().anyMatch(memory -> memory.space() != Memory.Space.PRIVATE)
        || !Collections.disjoint(written, Walk.accessed(others))) {
      refuse(
          step,
          "print, or change an array or an object, in the lambda of one",
          "Return the value, and then reduce the tile or store it");
    }
  }

  private static boolean isStep(Stmt statement, Stmt.Loop step) {
    return statement instanceof Stmt.Loop loop && loop.label().equals(step.label());
  }

  Value refuse(Position at, String what, String advice) {
    report(new Finding(Problem.TILE_USE, List.of(what, advice), trail(at)));
    return Value.Token.BROKEN;
  }

  private void refuse(Stmt.Loop step, String what, String advice) {
    List<Position> trail = Objects.requireNonNull(trails.get(step.label()));
    report(new Finding(Problem.TILE_USE, List.of(what, advice), trail));
  }

  private void size(Position at, String text) {
    report(new Finding(Problem.TILE_SIZE, List.of(text), trail(at)));
  }

  private void report(Finding finding) {
    lowering.scope.findings.add(finding);
  }

  /** The user's calls that lead here. */
  private List<Position> trail(Position at) {
    return lowering.frame.trailFrom(at).stream()
        .dropWhile(call -> call.isKilns() && call.owner().contains(".math."))
        .toList();
  }
}
