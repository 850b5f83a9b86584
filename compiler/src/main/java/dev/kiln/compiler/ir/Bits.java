package dev.kiln.compiler.ir;

import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;

/** Turns a primitive into the int or long with its bits, and back. */
public final class Bits {
  private Bits() {}

  public static Expr of(Expr value) {
    Primitive type = (Primitive) value.type();
    return switch (type) {
      case FLOAT -> call("Float", "floatToRawIntBits", value);
      case DOUBLE -> call("Double", "doubleToRawLongBits", value);
      case BOOLEAN -> Build.select(value, Build.ONE, Build.ZERO);
      default -> Build.convert(type.promoted(), value);
    };
  }

  public static Expr as(Primitive type, Expr bits) {
    return switch (type) {
      case FLOAT -> call("Float", "intBitsToFloat", bits);
      case DOUBLE -> call("Double", "longBitsToDouble", bits);
      case BOOLEAN -> Build.binary(Operator.NOT_EQUAL, bits, Build.ZERO);
      default -> Build.convert(type, bits);
    };
  }

  private static Expr call(String box, String name, Expr operand) {
    return new Expr.Intrinsic(
        Builtins.find("java.lang." + box, name, List.of(operand.type().javaName())).orElseThrow(),
        List.of(operand));
  }
}
