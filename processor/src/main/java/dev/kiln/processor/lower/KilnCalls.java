package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.Node;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Lowers a call of {@code Atomics} or an operation that OpenCL's vectors have. */
final class KilnCalls {
  private static final Map<String, Operator> LANEWISE =
      Map.of(
          "add",
          Operator.ADD,
          "sub",
          Operator.SUBTRACT,
          "mul",
          Operator.MULTIPLY,
          "div",
          Operator.DIVIDE);
  private static final Pattern VECTOR =
      Pattern.compile("dev\\.kiln\\.math\\.(?:Byte|Short|Int|Float|Double)\\d+");

  private final Lowering lowering;
  private final Node.Call call;
  private final String name;

  KilnCalls(Lowering lowering, Node.Call call) {
    this.lowering = lowering;
    this.call = call;
    name = call.method().name();
  }

  Optional<Value> lower(Value receiver, List<Value> arguments) {
    String owner = call.method().owner();
    if (owner.equals("dev.kiln.Atomics")) {
      return Optional.of(
          arguments.get(0) instanceof Value.Array array
              ? atomic(array, arguments)
              : Value.Token.BROKEN);
    }
    return VECTOR.matcher(owner).matches() ? vector(receiver, arguments) : Optional.empty();
  }

  private Value atomic(Value.Array array, List<Value> arguments) {
    if (array.places().stream().anyMatch(place -> place.memory().space() == Memory.Space.PRIVATE)) {
      return lowering.refuse(call.at(), Problem.PRIVATE_ATOMIC);
    }
    lowering.arrays.checkWritable(array, call.at());
    Type type = array.type().element();
    Expr index = early(Lowering.as(Primitive.INT, arguments.get(1)));
    List<Expr> operands =
        arguments.stream().skip(2).map(argument -> Lowering.as(type, argument)).toList();
    Expr position =
        Build.offset(array.start(), lowering.arrays.checked(array, index, 1, call.at()));
    var old = new Variable("old", type, false);
    lowering.out.emit(new Stmt.Declare(old, null));
    lowering.out.emitAll(
        array.branch(
            place ->
                List.of(
                    new Stmt.Atomic(
                        old,
                        AtomicOperation.of(name),
                        place.memory(),
                        List.of(),
                        operands,
                        position,
                        lowering.arrays.origin(call.at())))));
    return Value.Scalar.of(old.get());
  }

  /** An argument that Java evaluates before one that the IR evaluates first. */
  private Expr early(Expr index) {
    return index.canFault() ? lowering.out.name("index", index) : index;
  }

  private Optional<Value> vector(Value receiver, List<Value> arguments) {
    List<String> parameters = call.method().parameters();
    String owner = call.method().owner();
    Operator operator = LANEWISE.get(name);
    if (operator != null
        && parameters.equals(List.of(owner))
        && receiver instanceof Value.Scalar left
        && left.type() instanceof RecordType type
        && (operator != Operator.DIVIDE || type.lane().isFloating())) {
      return Optional.of(
          Value.Scalar.of(
              new Expr.Binary(
                  operator,
                  left.expr(),
                  lowering.present(type, arguments.get(0), call.at()),
                  false,
                  type)));
    } else if (parameters.size() != 2
        || !(arguments.get(0) instanceof Value.Array)
        || !(name.equals("load") || name.equals("store"))) {
      return Optional.empty();
    }
    Value.Array elements = (Value.Array) arguments.get(0);
    Expr index = Lowering.as(Primitive.INT, arguments.get(1));
    return vectorType(owner)
        .filter(type -> type.lane().equals(elements.type().element()))
        .map(
            type -> {
              if (name.equals("load")) {
                return Value.Scalar.of(lowering.arrays.vector(elements, index, type, call.at()));
              }
              lowering.arrays.store(
                  elements,
                  lowering.arrays.checked(elements, index, type.components().size(), call.at()),
                  (Value.Scalar) receiver,
                  call.at());
              return Value.Token.VOID;
            });
  }

  private Optional<RecordType> vectorType(String owner) {
    try {
      return lowering.linker.program.unit(owner).methods().values().stream()
          .map(Method::self)
          .filter(type -> type instanceof RecordType)
          .map(RecordType.class::cast)
          .findFirst();
    } catch (IOException e) {
      // The call is then taken as one of stored code, which reports the error.
      return Optional.empty();
    }
  }
}
