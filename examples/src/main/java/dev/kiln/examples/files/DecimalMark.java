package dev.kiln.examples.files;

import java.util.regex.Pattern;

/** How a table writes its numbers. The other mark, or a space, may separate thousands. */
public enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  private final char mark;
  private final String separators;
  private final Pattern number;

  DecimalMark(char mark, char other) {
    this.mark = mark;
    separators = other + " '\u00A0\u202F\u2019";
    String whole = "(\\d+|[1-9]\\d{0,2}([" + separators + "]\\d{3})+)";
    String point = "[" + mark + "]";
    number =
        Pattern.compile(
            "[-+\u2212]?(" + whole + "(" + point + "\\d*)?|" + point + "\\d+)([eE][-+]?\\d+)?");
  }

  boolean reads(String cell) {
    return number.matcher(cell).matches();
  }

  /** The value of a cell that this mark {@link #reads}. */
  double parse(String cell) {
    var plain = new StringBuilder();
    cell.chars()
        .filter(c -> separators.indexOf(c) < 0)
        .forEach(c -> plain.append(c == mark ? '.' : c == '\u2212' ? '-' : (char) c));
    return Double.parseDouble(plain.toString());
  }

  static boolean isNumber(String cell) {
    return POINT.reads(cell) || COMMA.reads(cell);
  }
}
