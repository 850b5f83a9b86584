package dev.kiln.compiler.opencl;

import dev.kiln.compiler.type.Operator;
import java.util.List;
import java.util.stream.Collectors;

/** An expression's text, and how tightly it binds. */
record Code(String text, int level) {
  static final int PRIMARY = 0;
  static final int UNARY = 1;
  static final int PRODUCT = 2;
  static final int SUM = 3;
  static final int SHIFT = 4;
  static final int COMPARISON = 5;
  static final int BITWISE = 6;
  static final int LOGICAL = 7;
  static final int CHOICE = 8;

  static Code primary(String text) {
    return new Code(text, PRIMARY);
  }

  static Code call(String function, List<Code> arguments) {
    return primary(
        arguments.stream().map(Code::text).collect(Collectors.joining(", ", function + "(", ")")));
  }

  /** The text, in parentheses if it binds more loosely than a level. */
  String within(int loosest) {
    return level <= loosest ? text : "(" + text + ")";
  }

  Code prefixed(String operator) {
    return new Code(
        operator
            + (text.startsWith("-") && operator.equals("-") ? "(" + text + ")" : within(UNARY)),
        UNARY);
  }

  Code cast(String type) {
    return prefixed("(" + type + ") ");
  }

  /**
   * With more parentheses than C needs, wherever a reader or a compiler's warning would want them.
   */
  static Code infix(Code left, Operator operator, Code right) {
    int level = level(operator);
    int loosest =
        switch (level) {
          case SHIFT, BITWISE -> UNARY;
          case COMPARISON -> left.text.startsWith("!") ? PRIMARY : SUM;
          case LOGICAL -> COMPARISON;
          default -> level - 1;
        };
    String symbol = operator == Operator.SHIFT_UNSIGNED ? ">>" : operator.symbol();
    boolean chains =
        level <= SUM
            || (level == LOGICAL
                && !left.text.contains(operator == Operator.AND_THEN ? " || " : " && "));
    return new Code(
        left.within(chains ? level : loosest) + " " + symbol + " " + right.within(loosest), level);
  }

  private static int level(Operator operator) {
    return switch (operator) {
      case MULTIPLY, DIVIDE, REMAINDER -> PRODUCT;
      case ADD, SUBTRACT -> SUM;
      case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_UNSIGNED -> SHIFT;
      case AND, XOR, OR -> BITWISE;
      case AND_THEN, OR_ELSE -> LOGICAL;
      default -> COMPARISON;
    };
  }
}
