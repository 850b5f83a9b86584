package dev.kiln.compiler.type;

/**
 * Java's arithmetic on primitives that are held in longs: an integer's value, 0 or 1 for a boolean,
 * and the raw bits of a float or a double.
 */
public final class Arithmetic {
  private Arithmetic() {}

  /** The value of a float or a double. */
  public static double real(Primitive type, long bits) {
    return type == Primitive.FLOAT
        ? Float.intBitsToFloat((int) bits)
        : Double.longBitsToDouble(bits);
  }

  /** The nearest float or double. */
  public static long ofReal(Primitive type, double value) {
    return type == Primitive.FLOAT
        ? Float.floatToRawIntBits((float) value)
        : Double.doubleToRawLongBits(value);
  }

  public static long convert(Primitive from, Primitive to, long bits) {
    if (!from.isFloating()) {
      return to.isFloating()
          ? ofReal(to, to == Primitive.FLOAT ? (double) (float) bits : (double) bits)
          : wrap(to, bits);
    }
    double value = real(from, bits);
    return to.isFloating()
        ? ofReal(to, value)
        : wrap(to, to == Primitive.LONG ? (long) value : (int) value);
  }

  /** The type is that of the left operand. The divisor of an integer is not zero. */
  public static long apply(Operator operator, Primitive type, long a, long b) {
    return type.isFloating()
        ? applyReal(operator, type, real(type, a), real(type, b))
        : applyWhole(operator, type, a, b);
  }

  // A double has over twice the digits of a float, so rounding twice gives the float result.
  private static long applyReal(Operator operator, Primitive type, double a, double b) {
    return switch (operator) {
      case MULTIPLY -> ofReal(type, a * b);
      case DIVIDE -> ofReal(type, a / b);
      case REMAINDER -> ofReal(type, a % b);
      case ADD -> ofReal(type, a + b);
      case SUBTRACT -> ofReal(type, a - b);
      case LESS -> a < b ? 1 : 0;
      case LESS_EQUAL -> a <= b ? 1 : 0;
      case GREATER -> a > b ? 1 : 0;
      case GREATER_EQUAL -> a >= b ? 1 : 0;
      case EQUAL -> a == b ? 1 : 0;
      case NOT_EQUAL -> a != b ? 1 : 0;
      default -> throw new IllegalArgumentException(operator + " on " + type);
    };
  }

  private static long applyWhole(Operator operator, Primitive type, long a, long b) {
    boolean wide = type == Primitive.LONG;
    return wrap(
        type,
        switch (operator) {
          case MULTIPLY -> a * b;
          case DIVIDE -> a / b;
          case REMAINDER -> a % b;
          case ADD -> a + b;
          case SUBTRACT -> a - b;
          case SHIFT_LEFT -> wide ? a << b : (int) a << (int) b;
          case SHIFT_RIGHT -> wide ? a >> b : (int) a >> (int) b;
          case SHIFT_UNSIGNED -> wide ? a >>> b : (int) a >>> (int) b;
          case LESS -> a < b ? 1 : 0;
          case LESS_EQUAL -> a <= b ? 1 : 0;
          case GREATER -> a > b ? 1 : 0;
          case GREATER_EQUAL -> a >= b ? 1 : 0;
          case EQUAL -> a == b ? 1 : 0;
          case NOT_EQUAL -> a != b ? 1 : 0;
          case AND, AND_THEN -> a & b;
          case XOR -> a ^ b;
          case OR, OR_ELSE -> a | b;
        });
  }

  /** Keeps the bits that an integer type has room for. */
  private static long wrap(Primitive type, long value) {
    if (type == Primitive.INT) {
      return (int) value;
    }
    return switch (type) {
      case BYTE -> (byte) value;
      case SHORT -> (short) value;
      case CHAR -> (char) value;
      default -> value;
    };
  }
}
