package dev.kiln.processor.check;

import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;

/**
 * Chooses the instructions of arithmetic. A register holds an integer of any size as a long, so
 * many serve them all.
 */
final class Operators {
  private final Code code;

  Operators(Code code) {
    this.code = code;
  }

  void apply(Operator operator, Primitive type, String target, String left, String right) {
    String sized = prefix(type);
    String floating = type.isFloating() ? sized : "";
    String name =
        switch (operator) {
          case ADD -> sized + "add";
          case SUBTRACT -> sized + "sub";
          case MULTIPLY -> sized + "mul";
          case DIVIDE -> sized + "div";
          case REMAINDER -> floating + "rem";
          case SHIFT_LEFT -> sized + "shl";
          case SHIFT_RIGHT -> sized + "shr";
          case SHIFT_UNSIGNED -> sized + "ushr";
          case LESS, GREATER -> floating + "lt";
          case LESS_EQUAL, GREATER_EQUAL -> floating + "le";
          case EQUAL -> floating + "eq";
          case NOT_EQUAL -> floating + "ne";
          case AND -> "and";
          case OR -> "or";
          case XOR -> "xor";
          case AND_THEN, OR_ELSE -> throw new IllegalArgumentException(operator + " is a jump");
        };
    boolean swapped = operator == Operator.GREATER || operator == Operator.GREATER_EQUAL;
    code.add(name, target, swapped ? right : left, swapped ? left : right);
    if (!operator.isComparison()) {
      convert(type.promoted(), type, target, target);
    }
  }

  void convert(Primitive from, Primitive to, String target, String source) {
    if (from == to || (to == Primitive.LONG && !from.isFloating())) {
      code.move(target, source);
    } else if (from.isFloating() || to.isFloating()) {
      code.add((from.isFloating() ? prefix(from) : "l") + "2" + prefix(to), target, source);
      convert(to.promoted(), to, target, target);
    } else if (to.least() <= from.least() && to.greatest() >= from.greatest()) {
      code.move(target, source);
    } else {
      code.add("to" + to.javaName(), target, source);
    }
  }

  private static String prefix(Primitive type) {
    return type.promoted().javaName().substring(0, 1);
  }
}
