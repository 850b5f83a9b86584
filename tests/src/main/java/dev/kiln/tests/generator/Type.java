package dev.kiln.tests.generator;

import java.util.List;
import java.util.Locale;

/** A primitive type. */
public enum Type {
  BOOLEAN(boolean.class, "true false"),
  BYTE(byte.class, "(byte)0 (byte)1 (byte)-1 (byte)127 (byte)-128 (byte)200 (byte)33"),
  SHORT(short.class, "(short)0 (short)-1 (short)32767 (short)-32768 (short)40000 (short)255"),
  CHAR(char.class, "'a' '\\0' '\\'' (char)65535 (char)32768 (char)255 '\\t'"),
  INT(
      int.class,
      "0 1 (-1) 2 3 (-7) 31 32 33 255 65536 46341 0x40000000 0x9E3779B9 Integer.MAX_VALUE"
          + " Integer.MIN_VALUE"),
  LONG(
      long.class,
      "0L 1L (-1L) 5L 63L 64L 0xFFFFFFFFL 0x80000000L 3037000500L 0x9E3779B97F4A7C15L"
          + " Long.MAX_VALUE Long.MIN_VALUE"),
  FLOAT(
      float.class,
      "0f (-0f) 1f (-1f) 2f 0.5f 0.1f 3f (-2.5f) 16777216f 3e9f 1e-40f Float.MAX_VALUE Float.NaN"
          + " Float.NEGATIVE_INFINITY"),
  DOUBLE(
      double.class,
      "0.0 (-0.0) 1.0 (-1.0) 2.0 0.5 0.1 3.0 1e19 1e-310 0x1p52 Double.MAX_VALUE Double.NaN"
          + " Double.POSITIVE_INFINITY");

  static final List<Type> ALL = List.of(values());
  static final List<Type> NUMBERS = List.of(BYTE, SHORT, CHAR, INT, INT, LONG, FLOAT, DOUBLE);
  static final List<Type> INTEGERS = List.of(BYTE, SHORT, CHAR, INT, INT, LONG);

  private final Class<?> javaClass;
  private final String literals;

  Type(Class<?> javaClass, String literals) {
    this.javaClass = javaClass;
    this.literals = literals;
  }

  /** The class, such as {@code int.class}. */
  public Class<?> javaClass() {
    return javaClass;
  }

  boolean isReal() {
    return this == FLOAT || this == DOUBLE;
  }

  String literal(Dice dice) {
    String text = dice.word(literals);
    return text.startsWith("(") && !text.endsWith(")") ? "(" + text + ")" : text;
  }

  /** An int that depends on all of the value, but not on which NaN it is. */
  String hash(String value) {
    return switch (this) {
      case BOOLEAN -> "(" + value + " ? 1 : 0)";
      case LONG -> "Long.hashCode(" + value + ")";
      case FLOAT -> "Float.floatToIntBits(" + value + ")";
      case DOUBLE -> "Long.hashCode(Double.doubleToLongBits(" + value + "))";
      default -> value;
    };
  }

  /** The value of an int expression as this type. */
  String fromInt(String value) {
    return switch (this) {
      case BOOLEAN -> "((" + value + " & 4) == 0)";
      case INT -> value;
      default -> "((" + this + ") " + value + ")";
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
