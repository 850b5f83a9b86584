package dev.kiln.processor.pass;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;

/**
 * While a kernel is lowered, an int stands for a tile, so that variables, fields and choices need
 * know nothing of tiles. This pass gives each such variable a memory, and makes assignments copies.
 */
public final class TileVariables {
  private static final Builtin OF = mark("of", 1);
  private static final Builtin AT = mark("at", 2);

  private final ToIntFunction<Object> numbers;
  private final Map<Variable, List<Expr>> values = new HashMap<>();
  private final Map<Variable, Memory> memories = new HashMap<>();

  /** Those that are only another name for the result of a step. */
  private final Set<Variable> names = new HashSet<>();

  private boolean lost;

  private TileVariables(ToIntFunction<Object> numbers) {
    this.numbers = numbers;
  }

  private static Builtin mark(String name, int parameters) {
    return new Builtin(
        "Tile", name, Collections.nCopies(parameters, Primitive.INT), Primitive.INT, 0, "", false);
  }

  /** The int for what a step has just put in its memory. */
  public static Expr of(Memory result) {
    return new Expr.Intrinsic(OF, List.of(Build.load(result, Build.ZERO)));
  }

  /** An element of the tile that an int stands for. */
  public static Expr element(
      Expr tile, Primitive type, int rows, int columns, Expr row, Expr column) {
    List<Expr> shape = List.of(Build.integer(rows), Build.integer(columns));
    return Build.load(
        new Memory(-1, "tile", type, Memory.Space.PRIVATE, -1, shape),
        new Expr.Intrinsic(AT, List.of(tile, TileStep.position(rows, columns, row, column))));
  }

  /** Empty if such an int has passed through memory. The function gives memories their numbers. */
  public static Optional<List<Stmt>> resolve(List<Stmt> body, ToIntFunction<Object> numbers) {
    var pass = new TileVariables(numbers);
    for (Stmt statement : Walk.statements(body)) {
      target(statement)
          .ifPresent(
              variable ->
                  pass.values
                      .computeIfAbsent(variable, unused -> new ArrayList<>())
                      .addAll(statement.expressions()));
    }
    List<Stmt> read = Walk.rewriteExpressions(body, pass::read);
    return pass.lost ? Optional.empty() : Optional.of(Walk.rewrite(read, pass::assignment));
  }

  private static Optional<Variable> target(Stmt statement) {
    return statement instanceof Stmt.Declare declare
        ? Optional.of(declare.variable())
        : statement instanceof Stmt.Assign assign
            ? Optional.of(assign.variable())
            : Optional.empty();
  }

  private Expr read(Expr value) {
    if (value instanceof Expr.Load load
        && load.index() instanceof Expr.Intrinsic at
        && at.builtin().equals(AT)) {
      lost |= !(at.operands().get(0) instanceof Expr.Get);
      return at.operands().get(0) instanceof Expr.Get tile
          ? Build.load(memory(tile.variable(), load.memory()), at.operands().get(1))
          : value;
    }
    return value;
  }

  private Memory memory(Variable variable, Memory like) {
    Memory memory = memories.get(variable);
    if (memory != null) {
      return memory;
    }
    List<Expr> given = values.getOrDefault(variable, List.of());
    if (given.size() == 1 && given.get(0) instanceof Expr.Intrinsic of && of.builtin().equals(OF)) {
      memory = ((Expr.Load) of.operands().get(0)).memory();
      names.add(variable);
    } else {
      int number = numbers.applyAsInt(List.of("tile variable", memories.size()));
      String name = variable.name().replaceFirst("_tile$", "");
      memory = new Memory(number, name, like.element(), like.space(), -1, like.shape());
    }
    memories.put(variable, memory);
    if (!names.contains(variable)) {
      given.forEach(value -> follow(value, like));
    }
    return memory;
  }

  private void follow(Expr value, Memory like) {
    if (value instanceof Expr.Get get) {
      memory(get.variable(), like);
    } else if (value instanceof Expr.Select select) {
      follow(select.then(), like);
      follow(select.otherwise(), like);
    } else {
      lost |= !(value instanceof Expr.Literal);
    }
  }

  private List<Stmt> assignment(Stmt statement) {
    Optional<Variable> target = target(statement).filter(memories::containsKey);
    if (target.isEmpty()) {
      return List.of(statement);
    }
    return names.contains(target.get()) || statement.expressions().isEmpty()
        ? List.of()
        : copy(Objects.requireNonNull(memories.get(target.get())), statement.expressions().get(0));
  }

  /** A literal is the start of a variable that holds no tile yet. */
  private List<Stmt> copy(Memory to, Expr from) {
    if (from instanceof Expr.Select select) {
      return List.of(
          new Stmt.If(select.test(), copy(to, select.then()), copy(to, select.otherwise())));
    }
    int rows = (int) ((Expr.Literal) to.shape().get(0)).value().bits();
    int columns = (int) ((Expr.Literal) to.shape().get(1)).value().bits();
    var step =
        new TileStep(
            TileStep.Kind.MAP, TileStep.Format.of((Primitive) to.element()), rows, columns, to);
    var row = new Variable("r", Primitive.INT, true);
    var column = new Variable("c", Primitive.INT, true);
    Expr value =
        from instanceof Expr.Get get
            ? Build.load(
                memory(get.variable(), to),
                TileStep.position(rows, columns, row.get(), column.get()))
            : Build.zero(to.element());
    return step.loops(row, column, List.of(step.set(row.get(), column.get(), value)));
  }
}
