package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.ir.TileStep.Kind;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.pass.TileVariables;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the methods of tiles that touch their elements. Their others are Java that calls these.
 */
final class TileCalls {
  private static final String SHARED = Type.KILN + "math.Tiles";
  private static final Map<String, Format> CLASSES =
      Map.of(
          Type.KILN + "math.Tile", Format.FLOAT,
          Type.KILN + "math.DoubleTile", Format.DOUBLE,
          Type.KILN + "math.IntTile", Format.INT);

  private final Lowering lowering;
  private final Node.Call call;
  private final List<Value> arguments;
  private final Format whole;

  private TileCalls(Lowering lowering, Node.Call call, List<Value> arguments) {
    this.lowering = lowering;
    this.call = call;
    this.arguments = arguments;
    whole = CLASSES.getOrDefault(call.method().owner(), Format.INT);
  }

  static Optional<Value> lower(
      Lowering lowering, Node.Call call, Value receiver, List<Value> arguments) {
    String owner = call.method().owner();
    return CLASSES.containsKey(owner) || owner.equals(SHARED)
        ? Optional.ofNullable(new TileCalls(lowering, call, arguments).lower(receiver))
        : Optional.empty();
  }

  private @Nullable Value lower(Value receiver) {
    if (arguments.contains(Value.Token.BROKEN)) {
      return Value.Token.BROKEN;
    }
    for (int i = 0; i < arguments.size(); i++) {
      // Sizes must be constants, so there is a call for each that a variable may hold.
      if (arguments.get(i) instanceof Value.Choice choice) {
        int position = i;
        return lowering.each(
            lowering.hold(choice),
            call.at(),
            option -> {
              List<Value> known = new ArrayList<>(arguments);
              known.set(position, option);
              return lowering.calls.run(call, receiver, known);
            });
      }
    }
    if (!(receiver instanceof TileValue || receiver.equals(Value.Token.VOID)) || hasForeign()) {
      return lowering.tiles.refuse(
          call.at(),
          "take a tile or its matrix from the host",
          "Pass an array, view it as a matrix inside the kernel, and load the tile from that");
    } else if (receiver instanceof TileValue tile) {
      return of(tile);
    }
    return switch (call.method().name()) {
      case "make" -> sized(0, (rows, columns) -> make(Kind.MAP, whole, rows, columns, this::apply));
      case "clipped" -> sized(1, this::load);
      case "checkFit" -> fit();
      case "read", "write" -> access();
      default -> null;
    };
  }

  /** The only strings among the arguments are constants, unless a format is the host's. */
  private boolean hasForeign() {
    return arguments.stream()
        .anyMatch(
            value ->
                value instanceof HostObject object
                    && (CLASSES.containsKey(object.className())
                        || object.className().equals(String.class.getName())));
  }

  private @Nullable Value of(TileValue tile) {
    int rows = tile.rows();
    int columns = tile.columns();
    return switch (call.method().name()) {
      case "rows" -> Value.Scalar.of(Build.integer(rows));
      case "columns" -> Value.Scalar.of(Build.integer(columns));
      case "at" -> Value.Scalar.of(tile.at(number(0), number(1)));
      case "pick" -> pick(tile);
      case "rounded" -> make(Kind.ROUND, format(), rows, columns, this::apply);
      case "transpose" ->
          make(Kind.TRANSPOSE, tile.format(), columns, rows, (r, c) -> tile.at(c, r));
      case "reduceRows" -> reduce(Kind.REDUCE_ROWS, rows, 1, columns, (r, c, k) -> tile.at(r, k));
      case "reduceColumns" ->
          reduce(Kind.REDUCE_COLUMNS, 1, columns, rows, (r, c, k) -> tile.at(k, c));
      case "product" -> product(tile, (TileValue) arguments.get(0), (TileValue) arguments.get(1));
      case "put" -> store(tile);
      default -> null;
    };
  }

  private interface Sized {
    Value make(int rows, int columns);
  }

  private Value sized(int first, Sized maker) {
    int rows = lowering.tiles.side(number(first), call.at());
    int columns = rows == 0 ? 0 : lowering.tiles.side(number(first + 1), call.at());
    return columns > 0 && lowering.tiles.allows(rows, columns, call.at())
        ? maker.make(rows, columns)
        : Value.Token.BROKEN;
  }

  private Value fit() {
    lowering.tiles.fit(number(0), number(1), ((Value.Text) arguments.get(2)).value(), call.at());
    return Value.Token.VOID;
  }

  private Value access() {
    var array = (Value.Array) arguments.get(0);
    if (arguments.size() == 2) {
      return lowering.arrays.at(array, number(1), call.at());
    } else if (!array.places().stream().allMatch(place -> place.memory().isBuffer())) {
      return lowering.tiles.refuse(
          call.at(), "store one in an array that it has made", "Store it in an array argument");
    }
    lowering.arrays.store(array, number(1), (Value.Scalar) arguments.get(2), call.at());
    return Value.Token.VOID;
  }

  private Value pick(TileValue tile) {
    Expr row = lowering.out.atom("row", number(0));
    Expr column = lowering.out.atom("column", number(1));
    TileValue one = make(Kind.PICK, whole, 1, 1, (r, c) -> tile.at(row, column));
    return Value.Scalar.of(lowering.out.name("element", one.at(Build.ZERO, Build.ZERO)));
  }

  private Value load(int rows, int columns) {
    boolean decoded = ((Value.Text) arguments.get(0)).value().isEmpty();
    Format format = decoded ? whole : format();
    TileStep step = step(decoded ? Kind.DECODE : Kind.COPY, format, rows, columns);
    List<Expr> place = place(3);
    loops(
        step,
        (r, c) ->
            clip(
                place,
                r,
                c,
                (row, column) -> lowering.out.emit(step.set(r, c, apply(row, column))),
                List.of(step.set(r, c, Build.zero(whole.value)))));
    return value(step, format);
  }

  private Value store(TileValue tile) {
    List<Expr> place = place(1);
    loops(
        new TileStep(Kind.STORE, format(), tile.rows(), tile.columns(), null),
        (r, c) ->
            clip(place, r, c, (row, column) -> invoke(row, column, tile.at(r, c)), List.of()));
    return Value.Token.VOID;
  }

  /** The first row and column of a tile in a matrix, and the rows and columns of that. */
  private List<Expr> place(int first) {
    return arguments.subList(first, first + 4).stream()
        .map(value -> lowering.out.atom("edge", Lowering.as(Primitive.INT, value)))
        .toList();
  }

  private void clip(
      List<Expr> place, Expr r, Expr c, BiConsumer<Expr, Expr> inside, List<Stmt> outside) {
    Expr row = lowering.out.name("row", Build.binary(Operator.ADD, place.get(0), r));
    Expr column = lowering.out.name("column", Build.binary(Operator.ADD, place.get(1), c));
    Expr test =
        Build.binary(Operator.AND_THEN, below(row, place.get(2)), below(column, place.get(3)));
    lowering.out.emit(
        new Stmt.If(test, lowering.branch(() -> inside.accept(row, column)), outside));
  }

  private static Expr below(Expr index, Expr limit) {
    return Build.binary(
        Operator.AND_THEN,
        Build.binary(Operator.GREATER_EQUAL, index, Build.ZERO),
        Build.binary(Operator.LESS, index, limit));
  }

  private interface Line {
    Expr at(Expr row, Expr column, Expr k);
  }

  private Value reduce(Kind kind, int rows, int columns, int count, Line line) {
    return count == 1
        ? make(Kind.MAP, whole, rows, columns, (r, c) -> line.at(r, c, Build.ZERO))
        : make(
            kind,
            whole,
            rows,
            columns,
            (r, c) ->
                fold(
                    line.at(r, c, Build.ZERO),
                    count - 1,
                    (total, k) -> apply(total, line.at(r, c, Build.offset(k, Build.ONE)))));
  }

  private Value product(TileValue sum, TileValue left, TileValue right) {
    Format factors = left.format() == right.format() ? left.format() : whole;
    TileStep step = step(Kind.PRODUCT, factors, sum.rows(), sum.columns());
    loops(
        step,
        (r, c) -> {
          Expr total =
              fold(
                  sum.at(r, c),
                  left.columns(),
                  (before, k) -> TileStep.multiplyAdd(left.at(r, k), right.at(k, c), before));
          lowering.out.emit(step.set(r, c, total));
        });
    return value(step, whole);
  }

  private Expr fold(Expr first, int count, BinaryOperator<Expr> next) {
    var total = new Variable("total", whole.value, true);
    var k = new Variable("k", Primitive.INT, true);
    var label = new Label("terms");
    lowering.out.emit(new Stmt.Declare(total, first));
    Runnable turn =
        () -> lowering.out.emit(new Stmt.Assign(total, next.apply(total.get(), k.get())));
    lowering.out.emitAll(Build.count(label, k, count, within(List.of(label), turn)));
    return total.get();
  }

  private TileValue make(
      Kind kind, Format format, int rows, int columns, BinaryOperator<Expr> element) {
    TileStep step = step(kind, format, rows, columns);
    loops(step, (r, c) -> lowering.out.emit(step.set(r, c, element.apply(r, c))));
    return value(step, format);
  }

  private TileStep step(Kind kind, Format format, int rows, int columns) {
    Memory memory =
        lowering.scope.declare(
            lowering.key(List.of("tile", call.at())),
            kind == Kind.PRODUCT ? "product" : "tile",
            whole.value,
            Memory.Space.PRIVATE,
            List.of(Build.integer(rows), Build.integer(columns)));
    return new TileStep(kind, format, rows, columns, memory);
  }

  private TileValue value(TileStep step, Format format) {
    Expr handle =
        lowering.out.name("tile", TileVariables.of(Objects.requireNonNull(step.result())));
    return new TileValue(
        call.method().owner(), format, step.rows(), step.columns(), Value.Scalar.of(handle));
  }

  private void loops(TileStep step, BiConsumer<Expr, Expr> body) {
    var row = new Variable("r", Primitive.INT, true);
    var column = new Variable("c", Primitive.INT, true);
    var outer = new Label("rows", step);
    var inner = new Label("columns");
    lowering.tiles.note(outer, call.at());
    List<Stmt> code =
        within(
            List.of(outer, inner),
            () ->
                body.accept(
                    lowering.out.name("i", row.get()), lowering.out.name("j", column.get())));
    lowering.out.emitAll(step.loops(outer, inner, row, column, code));
  }

  private List<Stmt> within(List<Label> loops, Runnable code) {
    loops.forEach(lowering.loops::push);
    List<Stmt> body = lowering.branch(code);
    loops.forEach(unused -> lowering.loops.pop());
    return body;
  }

  private Expr apply(Expr first, Expr second) {
    Value result = invoke(first, second);
    return lowering.dead ? Build.zero(whole.value) : Lowering.as(whole.value, result);
  }

  /** Calls the function that is the last argument. */
  private Value invoke(Expr... operands) {
    List<Value> values = new ArrayList<>();
    List<Node> names = new ArrayList<>();
    values.add(arguments.get(arguments.size() - 1));
    for (Expr operand : operands) {
      names.add(Calls.operand(values.size()));
      values.add(Value.Scalar.of(operand));
    }
    String type = call.method().parameters().get(arguments.size() - 1);
    var method =
        new MethodRef(
            type,
            type.endsWith("Decoder") ? "get" : type.endsWith("Encoder") ? "set" : "apply",
            List.of(operands).stream().map(operand -> operand.type().javaName()).toList());
    return lowering.calls.evaluate(
        new Node.Call(method, type, Calls.operand(0), names, true, call.at()), values, call.at());
  }

  private Format format() {
    return Format.valueOf(((Value.Text) arguments.get(0)).value());
  }

  private Expr number(int position) {
    return Lowering.as(Primitive.INT, arguments.get(position));
  }
}
