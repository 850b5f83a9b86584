package dev.kiln.compiler.type;

import java.util.Optional;

/**
 * A primitive value, with Java's arithmetic on it.
 *
 * @param bits an integer's value, 0 or 1 for a boolean, and for a float or a double the bits of its
 *     value as a double
 */
public record Constant(Primitive type, long bits) {

  /** From a boxed primitive. */
  public static Constant of(Object boxed) {
    if (boxed instanceof Boolean b) {
      return new Constant(Primitive.BOOLEAN, b ? 1 : 0);
    } else if (boxed instanceof Character c) {
      return new Constant(Primitive.CHAR, c);
    } else if (boxed instanceof Float f) {
      return real(Primitive.FLOAT, f);
    } else if (boxed instanceof Double d) {
      return real(Primitive.DOUBLE, d);
    }
    Primitive type =
        boxed instanceof Long
            ? Primitive.LONG
            : boxed instanceof Integer
                ? Primitive.INT
                : boxed instanceof Short ? Primitive.SHORT : Primitive.BYTE;
    return new Constant(type, ((Number) boxed).longValue());
  }

  private static Constant real(Primitive type, double value) {
    return new Constant(
        type, Double.doubleToLongBits(type == Primitive.FLOAT ? (float) value : value));
  }

  private static Constant whole(Primitive type, long value) {
    return new Constant(
        type,
        switch (type) {
          case BYTE -> (byte) value;
          case SHORT -> (short) value;
          case CHAR -> (char) value;
          case INT -> (int) value;
          default -> value;
        });
  }

  /** The value of a float or a double. */
  public double real() {
    return Double.longBitsToDouble(bits);
  }

  public Constant to(Primitive target) {
    if (!type.isFloating()) {
      return !target.isFloating()
          ? whole(target, bits)
          : real(target, target == Primitive.FLOAT ? (double) (float) bits : (double) bits);
    }
    return target.isFloating()
        ? real(target, real())
        : whole(target, target == Primitive.LONG ? (long) real() : (int) real());
  }

  public Constant negated() {
    return type.isFloating() ? real(type, -real()) : whole(type, -bits);
  }

  /** Applies an operator to promoted operands. Empty for an integer division by zero. */
  public Optional<Constant> apply(Operator operator, Constant right) {
    if (type.isFloating()) {
      return Optional.of(applyReal(operator, real(), right.real()));
    }
    return operator.isDivision() && right.bits == 0
        ? Optional.empty()
        : Optional.of(applyWhole(operator, bits, right.bits));
  }

  // A double has over twice the digits of a float, so rounding twice gives the float result.
  private Constant applyReal(Operator operator, double a, double b) {
    return switch (operator) {
      case MULTIPLY -> real(type, a * b);
      case DIVIDE -> real(type, a / b);
      case REMAINDER -> real(type, a % b);
      case ADD -> real(type, a + b);
      case SUBTRACT -> real(type, a - b);
      case LESS -> of(a < b);
      case LESS_EQUAL -> of(a <= b);
      case GREATER -> of(a > b);
      case GREATER_EQUAL -> of(a >= b);
      case EQUAL -> of(a == b);
      case NOT_EQUAL -> of(a != b);
      default -> throw new IllegalArgumentException(operator + " on " + type);
    };
  }

  private Constant applyWhole(Operator operator, long a, long b) {
    boolean wide = type == Primitive.LONG;
    int count = (int) b & (wide ? 63 : 31);
    return switch (operator) {
      case MULTIPLY -> whole(type, a * b);
      case DIVIDE -> whole(type, a / b);
      case REMAINDER -> whole(type, a % b);
      case ADD -> whole(type, a + b);
      case SUBTRACT -> whole(type, a - b);
      case SHIFT_LEFT -> whole(type, a << count);
      case SHIFT_RIGHT -> whole(type, a >> count);
      case SHIFT_UNSIGNED -> whole(type, (wide ? a : a & 0xFFFFFFFFL) >>> count);
      case LESS -> of(a < b);
      case LESS_EQUAL -> of(a <= b);
      case GREATER -> of(a > b);
      case GREATER_EQUAL -> of(a >= b);
      case EQUAL -> of(a == b);
      case NOT_EQUAL -> of(a != b);
      case AND, AND_THEN -> whole(type, a & b);
      case XOR -> whole(type, a ^ b);
      case OR, OR_ELSE -> whole(type, a | b);
    };
  }
}
