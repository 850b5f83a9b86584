package dev.kiln.runtime.jdk;

/** Stands for {@link Character}. The JDK's methods on a {@code char} call these. */
final class JdkCharacter {
  private JdkCharacter() {}

  static int getType(int point) {
    return Unicode.Kinds.of(point) & Unicode.TYPE;
  }

  static boolean isDigit(int point) {
    return getType(point) == Character.DECIMAL_DIGIT_NUMBER;
  }

  static boolean isLowerCase(int point) {
    return (Unicode.Kinds.of(point) & Unicode.LOWER_CASE) != 0;
  }

  static boolean isUpperCase(int point) {
    return (Unicode.Kinds.of(point) & Unicode.UPPER_CASE) != 0;
  }

  static boolean isWhitespace(int point) {
    return (Unicode.Kinds.of(point) & Unicode.WHITESPACE) != 0;
  }

  static boolean isAlphabetic(int point) {
    return (Unicode.Kinds.of(point) & Unicode.ALPHABETIC) != 0;
  }

  static boolean isIdeographic(int point) {
    return (Unicode.Kinds.of(point) & Unicode.IDEOGRAPHIC) != 0;
  }

  static boolean isJavaIdentifierStart(int point) {
    return (Unicode.Kinds.of(point) & Unicode.JAVA_IDENTIFIER_START) != 0;
  }

  static boolean isJavaIdentifierPart(int point) {
    return (Unicode.Kinds.of(point) & Unicode.JAVA_IDENTIFIER_PART) != 0;
  }

  static int digit(int point, int radix) {
    int digit = Unicode.Kinds.of(point) >> Unicode.DIGIT_SHIFT;
    return digit < radix && radix >= Character.MIN_RADIX && radix <= Character.MAX_RADIX
        ? digit
        : -1;
  }

  static int getNumericValue(int point) {
    return Unicode.find(Unicode.Numbers.TABLE, point);
  }

  static int toUpperCase(int point) {
    return point + Unicode.find(Unicode.UpperCase.TABLE, point);
  }

  static int toLowerCase(int point) {
    return point + Unicode.find(Unicode.LowerCase.TABLE, point);
  }
}
