package dev.kiln.compiler.merge;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Runs a body for several items, which are its lanes, a statement at a time. What is the same for
 * some lanes is computed once, and they go through a loop together if they agree on its turns.
 */
public final class Interleaving {
  /** That of the blocks that hold the lanes' copies of one statement. Nothing jumps to it. */
  static final Label COPIES = new Label("copies");

  private final Merge merge;
  private final Function<Expr.Id, Expr> first;
  private final Variance variance;
  private final Map<Variable, Variable[]> variables = new HashMap<>();

  private Interleaving(Merge merge, Function<Expr.Id, Expr> first, Variance variance) {
    this.merge = merge;
    this.first = first;
    this.variance = variance;
  }

  /**
   * Merges a body that has no return, continue or fault.
   *
   * @param first gives the ids of the first lane
   * @param bail a label outside the body, to which all lanes go if one does
   */
  public static List<Stmt> apply(
      List<Stmt> body, Merge merge, Function<Expr.Id, Expr> first, Label bail) {
    return new Interleaving(merge, first, new Variance(body, merge, bail)).list(body);
  }

  private List<Stmt> list(List<Stmt> body) {
    List<Stmt> out = new ArrayList<>();
    for (Stmt statement : body) {
      if (!variance.isApart(statement)) {
        out.add(statement.map(e -> inLane(e, 0), this::list));
        continue;
      }
      int dimensions = variance.of(statement);
      List<Stmt> copies =
          IntStream.range(0, merge.lanes())
              .filter(lane -> standIn(lane, dimensions) == lane)
              .mapToObj(lane -> inLane(statement, lane))
              .toList();
      boolean marked = statement instanceof Stmt.Store || !statement.bodies().isEmpty();
      out.addAll(marked ? List.of(new Stmt.Block(COPIES, copies)) : copies);
    }
    return out;
  }

  private int position(int lane, int dimension) {
    return lane / stride(dimension) % merge.factor(dimension);
  }

  private int stride(int dimension) {
    return dimension == 0 ? 1 : dimension == 1 ? merge.x() : merge.x() * merge.y();
  }

  /** The first lane that agrees with one in some dimensions. */
  private int standIn(int lane, int dimensions) {
    int other = 0;
    for (int d = 0; d < 3; d++) {
      other += (dimensions >> d & 1) * position(lane, d) * stride(d);
    }
    return other;
  }

  private Stmt inLane(Stmt statement, int lane) {
    Stmt copy =
        statement.map(
            e -> inLane(e, lane), nested -> nested.stream().map(s -> inLane(s, lane)).toList());
    return copy instanceof Stmt.Store store && store.memory().space() == Memory.Space.PRIVATE
        ? new Stmt.Store(inLane(store.memory(), lane), store.value(), store.index(), false)
        : Copier.setting(copy, variable -> inLane(variable, lane));
  }

  private Expr inLane(Expr whole, int lane) {
    return whole.rewrite(
        part -> {
          if (part instanceof Expr.Get get) {
            return inLane(get.variable(), lane).get();
          } else if (part instanceof Expr.Id id) {
            int d = id.dimension();
            return Build.offset(
                first.apply(id),
                Build.integer(Variance.isOwn(id) ? position(lane, d) * merge.spacing(d) : 0));
          }
          return part instanceof Expr.Load load && load.memory().space() == Memory.Space.PRIVATE
              ? new Expr.Load(inLane(load.memory(), lane), load.index(), load.type(), false)
              : part;
        });
  }

  private Variable inLane(Variable variable, int lane) {
    if (!variance.isOwn(variable) || variance.of(variable) == 0) {
      return variable;
    }
    Variable[] copies = variables.computeIfAbsent(variable, unused -> new Variable[merge.lanes()]);
    int own = standIn(lane, variance.of(variable));
    if (copies[own] == null) {
      copies[own] = new Variable(variable.name() + own, variable.type(), variable.mutable());
    }
    return copies[own];
  }

  private static Memory inLane(Memory memory, int lane) {
    return new Memory(
        memory.number(),
        memory.name() + lane,
        memory.element(),
        memory.space(),
        memory.input(),
        memory.shape());
  }
}
