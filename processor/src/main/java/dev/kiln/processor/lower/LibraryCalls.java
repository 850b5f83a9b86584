package dev.kiln.processor.lower;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Lowers a call of a built-in, or of a method that every enum has. */
final class LibraryCalls {
  private final Lowering lowering;
  private final Node.Call call;

  LibraryCalls(Lowering lowering, Node.Call call) {
    this.lowering = lowering;
    this.call = call;
  }

  Optional<Value> lower(Value receiver, List<Value> arguments) {
    MethodRef method = call.method();
    if (receiver instanceof Value.Scalar constant
        && constant.type() instanceof EnumType type
        && method.owner().equals("java.lang.Enum")) {
      lowering.scope.enums.add(type);
      return switch (method.name()) {
        case "ordinal" -> Optional.of(Value.Scalar.of(constant.expr()));
        case "compareTo" ->
            Optional.of(
                lowering.expressions.operate(
                    Operator.SUBTRACT,
                    receiver,
                    lowering.preconditions.present(
                        lowering.references.cast(
                            type, arguments.get(0), "java.lang.ClassCastException", call.at()),
                        call.at()),
                    call.at()));
        default -> Optional.empty();
      };
    }
    return Builtins.find(method.owner(), method.name(), method.parameters())
        .map(builtin -> intrinsic(builtin, arguments));
  }

  private Value intrinsic(Builtin builtin, List<Value> arguments) {
    List<Expr> operands =
        IntStream.range(0, arguments.size())
            .mapToObj(i -> Lowering.as(builtin.parameters().get(i), arguments.get(i)))
            .toList();
    if (!builtin.canThrow()) {
      return Value.Scalar.of(new Expr.Intrinsic(builtin, operands));
    }
    String[] thrown = builtin.exception().split(": ", 2);
    if (thrown[1].equals("/ by zero")) {
      Expr divisor = operands.get(1);
      boolean safe = divisor instanceof Expr.Literal literal && literal.value().bits() != 0;
      return Value.Scalar.of(
          new Expr.Intrinsic(
              builtin,
              List.of(
                  operands.get(0),
                  safe
                      ? divisor
                      : new Expr.Checked(
                          Expr.Checked.Kind.DIVISOR,
                          divisor,
                          Build.zero(divisor.type()),
                          1,
                          lowering.site("java.lang." + thrown[0], thrown[1], call.at())))));
    }
    List<Expr> named =
        operands.stream().map(operand -> lowering.out.atom("operand", operand)).toList();
    Expr succeeds = Build.invert(new Expr.Intrinsic(builtin.faultTest(), named));
    return Value.Scalar.of(
        lowering.require(
            succeeds,
            new Expr.Intrinsic(builtin, named),
            "java.lang." + thrown[0],
            thrown[1],
            call.at()));
  }

  /**
   * A cast, which makes {@code (float) Math.sin(f)} the float function if all arguments are floats.
   */
  static Expr cast(Primitive type, Expr value, Node source) {
    if (type == Primitive.FLOAT
        && source instanceof Node.Call call
        && call.method().owner().startsWith("java.")
        && value instanceof Expr.Intrinsic wide
        && Builtins.narrowed(wide.builtin())
            .filter(form -> form.ulps() == 0 || call.method().owner().equals("java.lang.Math"))
            .isPresent()) {
      List<Expr> floats = new ArrayList<>();
      for (int i = 0; i < wide.operands().size(); i++) {
        Expr operand = wide.operands().get(i);
        if (operand instanceof Expr.Convert widened
            && widened.operand().type().equals(Primitive.FLOAT)) {
          floats.add(widened.operand());
        } else if (operand instanceof Expr.Literal literal
            && (isFloat(literal, call.arguments().get(i)) || (i == 1 && isSquare(wide)))) {
          floats.add(Build.convert(Primitive.FLOAT, operand));
        }
      }
      if (floats.size() == wide.operands().size()) {
        return new Expr.Intrinsic(Builtins.narrowed(wide.builtin()).orElseThrow(), floats);
      }
    }
    return Build.convert(type, value);
  }

  /** The square of a float is the same in either precision, however its 2 is written. */
  private static boolean isSquare(Expr.Intrinsic call) {
    return call.builtin().isMath("pow")
        && call.operands().get(1).equals(new Expr.Literal(Constant.of(2.0)));
  }

  /**
   * Folding has widened a constant argument already; one that was written as a double stays one.
   */
  private static boolean isFloat(Expr.Literal literal, Node source) {
    boolean written =
        source instanceof Node.Literal original && original.value().type() != Primitive.FLOAT;
    return !written
        && literal.value().to(Primitive.FLOAT).to(Primitive.DOUBLE).equals(literal.value());
  }
}
