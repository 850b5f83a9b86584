package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.Operator;
import java.util.stream.Stream;

/** Arithmetic on the places of elements, which are small and never negative. */
final class Ints {
  private Ints() {}

  static Expr constant(int value) {
    return Build.integer(value);
  }

  static Expr plus(Expr... terms) {
    return Stream.of(terms).reduce(Build.ZERO, Build::offset);
  }

  static Expr plus(Expr value, int more) {
    return Build.offset(value, constant(more));
  }

  static Expr times(Expr value, int factor) {
    return factor == 0 ? Build.ZERO : Build.times(value, factor);
  }

  static Expr over(Expr value, int divisor) {
    if (divisor == 1) {
      return value;
    }
    return Integer.bitCount(divisor) == 1
        ? Build.binary(
            Operator.SHIFT_RIGHT, value, constant(Integer.numberOfTrailingZeros(divisor)))
        : Build.plain(Operator.DIVIDE, value, constant(divisor));
  }

  static Expr rest(Expr value, int divisor) {
    return Integer.bitCount(divisor) == 1
        ? and(value, divisor - 1)
        : Build.plain(Operator.REMAINDER, value, constant(divisor));
  }

  static Expr and(Expr value, int mask) {
    return mask == 0 ? Build.ZERO : Build.binary(Operator.AND, value, constant(mask));
  }

  static Expr xor(Expr value, Expr bits) {
    return bits.equals(Build.ZERO) ? value : Build.binary(Operator.XOR, value, bits);
  }

  static Expr isZero(Expr value) {
    return Build.binary(Operator.EQUAL, value, Build.ZERO);
  }

  /** Whether a value that is surely below a bound is also below a limit. */
  static Expr below(Expr value, int bound, int limit) {
    return bound <= limit ? Build.TRUE : Build.binary(Operator.LESS, value, constant(limit));
  }

  static Expr both(Expr... tests) {
    return Stream.of(tests)
        .filter(test -> !test.equals(Build.TRUE))
        .reduce((a, b) -> Build.binary(Operator.AND_THEN, a, b))
        .orElse(Build.TRUE);
  }

  /** Works out what putting constants in place of variables has left. The operands are done. */
  static Expr folded(Expr value) {
    if (!(value instanceof Expr.Binary binary) || value.canFault()) {
      return value;
    }
    Expr left = binary.left();
    Expr right = binary.right();
    Operator operator = binary.operator();
    if (left instanceof Expr.Literal && (right instanceof Expr.Literal || operator.isLazy())) {
      return Build.binary(operator, left, right);
    } else if (right instanceof Expr.Literal && operator.isLazy()) {
      return Build.binary(operator, right, left);
    } else if (operator == Operator.ADD || operator == Operator.MULTIPLY) {
      Expr neutral = operator == Operator.ADD ? Build.ZERO : Build.ONE;
      if (left.equals(neutral) || right.equals(neutral)) {
        return left.equals(neutral) ? right : left;
      }
      return left.equals(Build.ZERO) ? left : value;
    }
    return value;
  }

  static int divideUp(int value, int divisor) {
    return (value + divisor - 1) / divisor;
  }

  static int roundUp(int value, int multiple) {
    return divideUp(value, multiple) * multiple;
  }
}
