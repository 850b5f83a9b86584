package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.ir.TileStep.Kind;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins a step to the only one that reads its result, so that the tile between them vanishes. */
final class Fusion {
  private final Set<Memory> tiles;
  private final boolean keepsRounding;
  private final Map<Memory, Integer> reads = new HashMap<>();
  private final Map<Memory, Integer> writes = new HashMap<>();

  private Fusion(Set<Memory> tiles, boolean keepsRounding) {
    this.tiles = tiles;
    this.keepsRounding = keepsRounding;
  }

  /** Tensor cores round their factors as they take them, so for those rounding stays apart. */
  static List<Stmt> apply(List<Stmt> body, Set<Memory> tiles, MatrixUnit unit) {
    var pass = new Fusion(tiles, !unit.isPlain());
    Walk.expressions(body, Expr.Load.class)
        .forEach(load -> pass.reads.merge(load.memory(), 1, Integer::sum));
    Set<Variable> counters = new HashSet<>();
    for (Step step : Step.in(body)) {
      counters.add(step.row());
      if (step.kind() != Kind.STORE) {
        pass.writes.merge(step.result(), 1, Integer::sum);
      }
    }
    return pass.list(
        Walk.rewrite(
            body,
            s ->
                s instanceof Stmt.Declare declare && counters.contains(declare.variable())
                    ? List.of()
                    : List.of(s)));
  }

  private List<Stmt> list(List<Stmt> body) {
    List<Stmt> done = new ArrayList<>();
    for (Stmt statement : body) {
      Step step = Step.of(statement);
      if (step == null) {
        done.add(statement.map(e -> e, this::list));
        continue;
      }
      for (int i = done.size() - 1; i >= 0; i--) {
        Step earlier = Step.of(done.get(i));
        Step joined =
            earlier == null ? null : join(earlier, done.subList(i + 1, done.size()), step);
        if (joined != null) {
          done.remove(i);
          step = joined;
        }
      }
      done.add(step.loop());
    }
    return done;
  }

  private @Nullable Step join(Step first, List<Stmt> between, Step second) {
    if (first.kind() == Kind.STORE
        || !isMap(second)
        || !second.inputs(tiles).contains(first.result())
        || !first.result().shape().equals(second.result().shape())
        || writes.getOrDefault(first.result(), 0) != 1
        || reads.getOrDefault(first.result(), 0) != 1
        || !canPass(first, between)) {
      return null;
    } else if (copies(second, first.result())
        && (isElementwise(first) || !factors(first).contains(second.result()))) {
      TileStep tile = first.tile();
      Step moved = first.giving(value -> Build.store(second.result(), Build.ZERO, value));
      return relabelled(moved, tile.kind(), tile.format(), second.result());
    } else if (!isElementwise(first)) {
      return null;
    }
    var value = new Variable("element", first.result().element(), true);
    List<Stmt> body =
        Walk.concat(
            List.of(new Stmt.Declare(value, null)),
            first
                .giving(given -> new Stmt.Assign(value, given))
                .at(second.row().get(), second.column().get()),
            second.reading(tile -> tile.equals(first.result()) ? value.get() : null).body());
    Kind kind = isMap(first) ? Kind.MAP : Kind.DECODE;
    return relabelled(second.with(body), kind, second.tile().format(), second.result());
  }

  private static Step relabelled(Step step, Kind kind, Format format, Memory result) {
    var tile = new TileStep(kind, format, step.tile().rows(), step.tile().columns(), result);
    return new Step(new Label("rows", tile), step.row(), step.column(), step.body());
  }

  /** The tiles that a step reads in other places than it writes. */
  private List<Memory> factors(Step step) {
    return step.inputs(tiles).stream().skip(step.kind() == Kind.PRODUCT ? 1 : 0).toList();
  }

  private boolean isMap(Step step) {
    return step.kind() == Kind.MAP || (step.kind() == Kind.ROUND && !keepsRounding);
  }

  private boolean isElementwise(Step step) {
    return isMap(step) || step.kind() == Kind.COPY || step.kind() == Kind.DECODE;
  }

  private static boolean copies(Step step, Memory tile) {
    return step.body().size() == 1
        && step.body().get(0) instanceof Stmt.Store store
        && store.value() instanceof Expr.Load load
        && load.memory().equals(tile);
  }

  /** Whether a step may run after some statements, and not before them. */
  private static boolean canPass(Step step, List<Stmt> later) {
    Set<Memory> written = Walk.written(later);
    return !Step.canFault(Walk.concat(step.body(), later))
        && Walk.jumpsOut(later).isEmpty()
        && written.stream().noneMatch(Memory::isBuffer)
        && Collections.disjoint(written, Walk.read(step.body()))
        && Collections.disjoint(Walk.assigned(later), step.captured());
  }
}
