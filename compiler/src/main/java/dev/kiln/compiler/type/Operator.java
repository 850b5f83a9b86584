package dev.kiln.compiler.type;

/** Java's binary operators. */
public enum Operator {
  MULTIPLY("*"),
  DIVIDE("/"),
  REMAINDER("%"),
  ADD("+"),
  SUBTRACT("-"),
  SHIFT_LEFT("<<"),
  SHIFT_RIGHT(">>"),
  SHIFT_UNSIGNED(">>>"),
  LESS("<"),
  LESS_EQUAL("<="),
  GREATER(">"),
  GREATER_EQUAL(">="),
  EQUAL("=="),
  NOT_EQUAL("!="),
  AND("&"),
  XOR("^"),
  OR("|"),
  AND_THEN("&&"),
  OR_ELSE("||");

  private final String symbol;

  Operator(String symbol) {
    this.symbol = symbol;
  }

  public String symbol() {
    return symbol;
  }

  public boolean isShift() {
    return this == SHIFT_LEFT || this == SHIFT_RIGHT || this == SHIFT_UNSIGNED;
  }

  public boolean isComparison() {
    return compareTo(LESS) >= 0 && compareTo(NOT_EQUAL) <= 0;
  }

  public boolean isDivision() {
    return this == DIVIDE || this == REMAINDER;
  }

  /** Whether it evaluates its right operand only if the left one leaves the result open. */
  public boolean isLazy() {
    return this == AND_THEN || this == OR_ELSE;
  }

  /** The comparison of integers that holds exactly when this one does not. */
  public Operator opposite() {
    return switch (this) {
      case LESS -> GREATER_EQUAL;
      case LESS_EQUAL -> GREATER;
      case GREATER -> LESS_EQUAL;
      case GREATER_EQUAL -> LESS;
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      default -> throw new IllegalStateException(this + " is no comparison");
    };
  }
}
