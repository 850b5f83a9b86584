package dev.kiln.compiler.plan;

import static dev.kiln.compiler.ir.Verifier.after;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Copier;
import dev.kiln.compiler.merge.Interleaving;
import dev.kiln.compiler.merge.LateStores;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.merge.SharedLoads;
import dev.kiln.compiler.merge.Unrolling;
import dev.kiln.compiler.type.Operator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Runs the passes that merge items, in their order, for each kind of frame. */
final class Merging {
  /** A driver takes seconds to build more, and the registers of a GPU are long gone. */
  private static final int MOST_EXPRESSIONS = 40_000;

  /** The host's numbers that must be multiples of the width of a vector. */
  final Set<Expr.Host> multiples = new LinkedHashSet<>();

  final Kernel kernel;
  final Merge merge;

  /** Where all lanes go if one breaks an assumption. */
  final Label bail = new Label("block");

  private final Predicate<Expr.Host> isMultiple;

  Merging(Kernel kernel, Merge merge, Predicate<Expr.Host> isMultiple) {
    this.kernel = kernel;
    this.merge = merge;
    this.isMultiple = isMultiple;
  }

  /** A proved body without its short loops, and with its checks as statements. */
  static List<Stmt> flattened(List<Stmt> proved) {
    return guarded(Tidy.tidy(after("unrolling", Unrolling.wholly(Copier.copy(proved, Map.of())))));
  }

  static List<Stmt> guarded(List<Stmt> proved) {
    return Guards.expand(new LoopVersions(proved, memory -> true).body);
  }

  static List<Stmt> withLateStores(List<Stmt> item) {
    return LateStores.apply(Copier.copy(item, Map.of()));
  }

  /** Empty if there is no loop to unroll, or the merged code would be too long. */
  Optional<List<Stmt>> unrolled(List<Stmt> item) {
    List<Stmt> unrolled = Unrolling.partly(item, merge.unroll());
    return (merge.unroll() > 1 && unrolled.equals(item))
            || (long) Walk.expressions(unrolled).size() * merge.lanes() > MOST_EXPRESSIONS
        ? Optional.empty()
        : Optional.of(unrolled);
  }

  /** Only what follows the first return is in the block that it leaves, which lanes run apart. */
  static List<Stmt> withoutReturns(List<Stmt> body) {
    int first = 0;
    while (first < body.size() && !Walk.has(body.subList(first, first + 1), Stmt.Return.class)) {
      first++;
    }
    return Walk.concat(
        body.subList(0, first),
        RangeFrame.withoutReturns(body.subList(first, body.size()), value -> List.of()));
  }

  /** Runs a body for all lanes. The function gives the ids of the first. */
  List<Stmt> lanes(List<Stmt> item, Function<Expr.Id, Expr> first) {
    var out = new Emitter();
    Map<Expr.Id, Expr> ids = new HashMap<>();
    List<Stmt> body =
        out.statements(
            () -> {
              Walk.expressions(item, Expr.Id.class)
                  .forEach(
                      id -> ids.computeIfAbsent(id, unused -> out.name("first", first.apply(id))));
              out.emitAll(
                  Interleaving.apply(item, merge, id -> Objects.requireNonNull(ids.get(id)), bail));
            });
    SharedLoads.Result shared = SharedLoads.apply(kernel, body, isMultiple);
    multiples.addAll(shared.multiples());
    return Copier.copy(shared.body(), Map.of());
  }

  /** The first of the positions that a work-item takes, given its own among the work-items. */
  Expr first(int dimension, Expr item) {
    int spacing = merge.spacing(dimension);
    Expr span = spacing == 1 ? item : Build.binary(Operator.AND, item, Build.integer(-spacing));
    Expr within =
        spacing == 1 ? Build.ZERO : Build.binary(Operator.AND, item, Build.integer(spacing - 1));
    return Build.offset(
        Build.plain(Operator.MULTIPLY, span, Build.integer(merge.factor(dimension))), within);
  }
}
