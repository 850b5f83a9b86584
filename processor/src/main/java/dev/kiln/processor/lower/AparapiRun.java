package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.model.KernelForm;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The state of lowering the {@code run()} of an Aparapi class. Its arguments are the pass, then
 * each local or atomic field, and the shape of one that has rows. One that never sees its group
 * becomes a kernel of indexes, which takes any range and gets Kiln's faster variants.
 */
final class AparapiRun {
  private final Lowering lowering;
  private final Value pass;
  private final Map<List<String>, Value> fields = new HashMap<>();

  /** The local and private fields, in the order of their declarations. */
  private final Map<Memory, String> scratch = new LinkedHashMap<>();

  /** It declares the private fields, and sets them to zero. */
  private final List<Stmt> zeroing;

  private boolean grouped;
  private int rank = 1;

  /** Declares the arguments and the private arrays. */
  AparapiRun(Lowering lowering, KernelForm kernel) {
    this.lowering = lowering;
    grouped = !kernel.group().isEmpty();
    pass = lowering.scope.argument("pass", Primitive.INT, Input.Use.VALUE);
    var all = Objects.requireNonNull(kernel.bridged());
    zeroing = lowering.out.statements(() -> all.forEach(this::add));
  }

  private void add(AparapiClass.Field field) {
    Value value = declare(field);
    fields.put(List.of(field.owner(), field.name()), value);
    if (field.space() != AparapiClass.Space.GLOBAL && value instanceof Value.Array array) {
      scratch.put(array.places().get(0).memory(), field.name());
    }
  }

  private Value declare(AparapiClass.Field field) {
    var type = new ArrayType(field.type());
    if (field.space() == AparapiClass.Space.PRIVATE) {
      lowering.allocations.nameNext(field.name());
      List<Node> length = List.of(new Node.Literal(Constant.of(field.length())));
      return lowering.allocations.zeroed(
          new Node.NewArray(type, length, lowering.frame.method.at()));
    }
    boolean local = field.space() == AparapiClass.Space.LOCAL;
    grouped |= local;
    var array =
        (Value.Array)
            lowering.scope.argument(field.name(), type, local ? Input.Use.LOCAL : Input.Use.NONE);
    if (field.rank() > 1) {
      List<Expr> shape = new ArrayList<>();
      for (int d = 0; d < field.rank(); d++) {
        shape.add(
            ((Value.Scalar)
                    lowering.scope.argument(
                        field.name() + "_size" + d, Primitive.INT, Input.Use.VALUE))
                .expr());
        type = d == 0 ? type : new ArrayType(type);
      }
      var place = new Place(array.places().get(0).memory(), 0, true, shape);
      return new Value.Array(type, List.of(place), array.which(), array.start(), shape.get(0));
    }
    return field.atomic()
        ? new Value.Array(
            new ArrayType(type), array.places(), array.which(), array.start(), array.length())
        : array;
  }

  /** Reads a local, private or atomic field. */
  static Value field(Lowering lowering, Node.Field node) {
    AparapiRun run = lowering.scope.aparapi;
    String name = node.field().name();
    if (run == null) {
      return lowering.refuse(node.at(), Problem.OUTSIDE_RUN, "The field " + name);
    }
    Value value = run.fields.get(List.of(node.field().owner(), name));
    return value != null ? value : lowering.refuse(node.at(), Problem.APARAPI_FIELD, name);
  }

  /** Whether an array holds {@code AtomicInteger}s: rows of one int, which lie side by side. */
  static boolean isAtomic(Lowering lowering, Value.Array array) {
    int input = array.places().get(0).memory().input();
    return array.places().get(0).shape().isEmpty()
        && input >= 0
        && ((ArrayType) lowering.scope.inputs.get(input).type()).dimensions() == 1;
  }

  /** The element of such an array at a checked index. */
  static Value cell(Lowering lowering, Value.Array array, Expr index) {
    return new Value.Array(
        (ArrayType) array.type().element(),
        array.places().stream().map(Place::row).toList(),
        lowering.out.hold(array.choose(place -> Build.integer(place.row().id()))),
        lowering.out.hold(index),
        Build.ONE);
  }

  Value pass() {
    return pass;
  }

  /** Aparapi keeps ids in arrays of three, and gives the third size for any other dimension. */
  Value id(Expr.Id.Kind kind, Expr asked, Position at) {
    Expr dimension = lowering.out.atom("dimension", asked);
    long literal = dimension instanceof Expr.Literal known ? known.value().bits() : -1;
    boolean valid = literal >= 0 && literal < 3;
    rank = Math.max(rank, valid ? (int) literal + 1 : 3);
    grouped |= kind != Expr.Id.Kind.GLOBAL_ID && kind != Expr.Id.Kind.GLOBAL_SIZE;
    if (!valid && kind.name().endsWith("_ID")) {
      var site = lowering.site("java.lang.ArrayIndexOutOfBoundsException", Site.Message.INDEX, at);
      lowering.out.emit(
          new Stmt.Evaluate(
              new Expr.Checked(Expr.Checked.Kind.INDEX, dimension, Build.integer(3), 1, site)));
    }
    Expr value = new Expr.Id(kind, 2);
    for (int d = 1; d >= 0; d--) {
      Expr test = Build.binary(Operator.EQUAL, dimension, Build.integer(d));
      value = Build.select(test, new Expr.Id(kind, d), value);
    }
    return Value.Scalar.of(value);
  }

  void seeGroup() {
    grouped = true;
  }

  boolean grouped() {
    return grouped;
  }

  int indexes() {
    return grouped ? 0 : rank;
  }

  /** Completes the lowered body of {@code run()}. */
  List<Stmt> finish(List<Stmt> run) {
    // Aparapi's Java mode would read what the host put in such a field, and a device only zeros.
    Set<Memory> unwritten = Walk.read(run);
    unwritten.removeAll(Walk.written(run));
    scratch.forEach(
        (memory, name) -> {
          if (unwritten.contains(memory)) {
            lowering.refuse(lowering.frame.method.at(), Problem.APARAPI_FIELD, name);
          }
        });
    List<Stmt> body = Walk.concat(zeroing, run);
    // A launch of indexes is padded, so OpenCL's global size is not the range's.
    return grouped
        ? body
        : Walk.mapExpressions(body, expression -> expression.rewrite(AparapiRun::unpadded));
  }

  private static Expr unpadded(Expr value) {
    return value instanceof Expr.Id id && id.kind() == Expr.Id.Kind.GLOBAL_SIZE
        ? Expr.Host.range(Expr.Host.Kind.SIZE, id.dimension())
        : value;
  }
}
