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

  private static Constant ofRaw(Primitive type, long raw) {
    return type.isFloating() ? real(type, Arithmetic.real(type, raw)) : new Constant(type, raw);
  }

  /** Its bits as {@link Arithmetic} takes them. */
  public long raw() {
    return type.isFloating() ? Arithmetic.ofReal(type, real()) : bits;
  }

  /** The value of a float or a double. */
  public double real() {
    return Double.longBitsToDouble(bits);
  }

  public Constant to(Primitive target) {
    return ofRaw(target, Arithmetic.convert(type, target, raw()));
  }

  public Constant negated() {
    return type.isFloating()
        ? real(type, -real())
        : ofRaw(type, Arithmetic.apply(Operator.SUBTRACT, type, 0, bits));
  }

  /** Applies an operator to promoted operands. Empty for an integer division by zero. */
  public Optional<Constant> apply(Operator operator, Constant right) {
    if (operator.isDivision() && !type.isFloating() && right.bits == 0) {
      return Optional.empty();
    }
    long result = Arithmetic.apply(operator, type, raw(), right.raw());
    return Optional.of(ofRaw(operator.isComparison() ? Primitive.BOOLEAN : type, result));
  }
}
