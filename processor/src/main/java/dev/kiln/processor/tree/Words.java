package dev.kiln.processor.tree;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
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

  static String unescape(String word) {
    var text = new StringBuilder();
    int i = word.equals("%") ? 1 : 0;
    while (i < word.length()) {
      boolean escaped = word.charAt(i) == '%';
      text.append(escaped ? (char) HexFormat.fromHexDigits(word, i + 1, i + 5) : word.charAt(i));
      i += escaped ? 5 : 1;
    }
    return text.toString();
  }

  /** Sixteen hex digits. */
  public static String hash(String text) {
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
      return HexFormat.of().formatHex(digest, 0, 8);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
