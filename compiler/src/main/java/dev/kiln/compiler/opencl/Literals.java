package dev.kiln.compiler.opencl;

import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Primitive;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Prints constants. */
final class Literals {
  private Literals() {}

  static Code of(Constant constant) {
    long bits = constant.bits();
    return switch (constant.type()) {
      case BOOLEAN -> Code.primary(bits != 0 ? "true" : "false");
      case LONG -> signed(bits == Long.MIN_VALUE ? "LONG_MIN" : bits + "L");
      case FLOAT, DOUBLE -> real(constant.real(), constant.type() == Primitive.FLOAT);
      default -> signed(bits == Integer.MIN_VALUE ? "INT_MIN" : Long.toString(bits));
    };
  }

  private static Code signed(String text) {
    return new Code(text, text.startsWith("-") ? Code.UNARY : Code.PRIMARY);
  }

  private static Code real(double value, boolean single) {
    String sign = Math.copySign(1, value) < 0 ? "-" : "";
    if (!Double.isFinite(value)) {
      Code named = signed(Double.isNaN(value) ? "NAN" : sign + "INFINITY");
      return single ? named : named.cast("double");
    }
    return signed(sign + digits(Math.abs(value), single) + (single ? "f" : ""));
  }

  /** The fewest digits that give the value back. The JDK's own choice differs between versions. */
  private static String digits(double value, boolean single) {
    for (int precision = 1; ; precision++) {
      BigDecimal rounded =
          new BigDecimal(value).round(new MathContext(precision)).stripTrailingZeros();
      String text = rounded.toString();
      if ((single ? Float.parseFloat(text) : Double.parseDouble(text)) == value) {
        String plain = rounded.toPlainString();
        return plain.length() > precision + 7
            ? text.toLowerCase(Locale.ROOT)
            : plain.contains(".") ? plain : plain + ".0";
      }
    }
  }
}
