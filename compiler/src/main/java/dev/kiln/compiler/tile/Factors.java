package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.TileStep.Kind;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds where the factors of products come from. A transposition or a rounding is left to the
 * product, and a tile that is loaded only to be a factor is streamed: no registers hold it.
 */
final class Factors {
  private final Set<Memory> tiles;
  private final MatrixUnit unit;
  private final Map<Memory, Origin> origins = new HashMap<>();
  private final Set<Memory> held = new HashSet<>();
  private final Set<Memory> needed = new HashSet<>();
  private final List<Step> products = new ArrayList<>();

  /** A factor as a tile, which may have to be transposed and rounded. */
  record Factor(Memory tile, boolean isLeft, boolean transposed) {
    /** Whether the tile's rows run along the depth of the product. */
    boolean alongDepth() {
      return isLeft != transposed;
    }

    int depth() {
      return alongDepth() ? Step.columns(tile) : Step.rows(tile);
    }

    /** Its rows if it is the left factor, and else its columns. */
    int outer() {
      return alongDepth() ? Step.rows(tile) : Step.columns(tile);
    }
  }

  /** The only step that writes a tile, and the statements after it, which have all its reads. */
  private record Origin(Step step, List<Stmt> scope) {}

  /** The predicate says whether a buffer stays as it is while the kernel runs. */
  Factors(List<Stmt> body, Set<Memory> tiles, MatrixUnit unit, Predicate<Memory> isConstant) {
    this.tiles = tiles;
    this.unit = unit;
    List<Step> steps = Step.in(body);
    findOrigins(body, body, steps);
    held.addAll(
        Walk.read(Walk.rewrite(body, s -> TileStep.of(s) == null ? List.of(s) : List.of())));
    for (int before = -1; before < needed.size() + held.size(); ) {
      before = needed.size() + held.size();
      needed.addAll(held);
      steps.stream().filter(this::isNeeded).forEach(this::noteInputs);
    }
    steps.stream()
        .filter(step -> step.kind() == Kind.PRODUCT && isNeeded(step))
        .forEach(products::add);
    for (Memory tile : tiles) {
      Origin origin = origins.get(tile);
      if (origin == null || !canStream(origin.step(), isConstant)) {
        held.add(tile);
      }
    }
  }

  private void findOrigins(List<Stmt> list, List<Stmt> whole, List<Step> steps) {
    for (int i = 0; i < list.size(); i++) {
      Step step = Step.of(list.get(i));
      if (step == null) {
        list.get(i).bodies().forEach(nested -> findOrigins(nested, whole, steps));
      } else if (step.kind() != Kind.STORE) {
        Memory tile = step.result();
        List<Stmt> scope = list.subList(i + 1, list.size());
        if (steps.stream().filter(other -> tile.equals(other.tile().result())).count() == 1
            && reads(scope, tile) == reads(whole, tile)) {
          origins.put(tile, new Origin(step, scope));
        }
      }
    }
  }

  private static long reads(List<Stmt> body, Memory tile) {
    return Walk.expressions(body, Expr.Load.class).stream()
        .filter(load -> load.memory().equals(tile))
        .count();
  }

  private void noteInputs(Step step) {
    if (step.kind() == Kind.PRODUCT) {
      held.add(sum(step));
      of(step).forEach(factor -> needed.add(factor.tile()));
    } else {
      held.addAll(step.inputs(tiles));
    }
  }

  /** A plain product makes its factors later, and each slice of them once. */
  private boolean canStream(Step step, Predicate<Memory> isConstant) {
    List<Step> users =
        products.stream()
            .filter(
                product ->
                    of(product).stream().anyMatch(factor -> factor.tile().equals(step.result())))
            .toList();
    return step.inputs(tiles).isEmpty()
        && (step.isPure(isConstant)
            || users.stream().allMatch(product -> unit.takes(product.tile())));
  }

  boolean isNeeded(Step step) {
    return step.kind() == Kind.STORE
        || needed.contains(step.result())
        || Step.canFault(step.body());
  }

  boolean isStreamed(Memory tile) {
    return needed.contains(tile) && !held.contains(tile);
  }

  List<Step> products() {
    return products;
  }

  Memory sum(Step product) {
    return product.inputs(tiles).get(0);
  }

  /** The left factor and the right. */
  List<Factor> of(Step product) {
    List<Memory> inputs = product.inputs(tiles);
    return List.of(
        follow(new Factor(inputs.get(1), true, false), product.tile()),
        follow(new Factor(inputs.get(2), false, false), product.tile()));
  }

  private Factor follow(Factor factor, TileStep product) {
    Origin origin = origins.get(factor.tile());
    if (origin == null) {
      return factor;
    }
    Step step = origin.step();
    boolean turns = step.kind() == Kind.TRANSPOSE;
    if (!turns
        && !(step.kind() == Kind.ROUND
            && unit.takes(product)
            && step.tile().format() == product.format())) {
      return factor;
    }
    Memory source = step.inputs(tiles).get(0);
    return Walk.written(origin.scope()).contains(source)
        ? factor
        : follow(new Factor(source, factor.isLeft(), factor.transposed() != turns), product);
  }
}
