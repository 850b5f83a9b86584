package dev.kiln.processor.tree;

import java.util.HexFormat;

/** The words and hashes that the stored formats are made of. */
public final class Words {
  private Words() {}

  /** Any text as one word of printable ASCII. */
  public static String escape(String text) {
    var word = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      word.append(
          c > ' ' && c < 127 && c != '%' ? String.valueOf(c) : "%" + HexFormat.of().toHexDigits(c));
    }
    return text.isEmpty() ? "%" : word.toString();
  }
}
