package dev.kiln.runtime.description;

import java.nio.charset.StandardCharsets;

/**
 * Makes OpenCL C that people wrote into plain ASCII with Unix line ends. JOCL encodes strings in
 * the platform's charset, and drivers differ on what else they accept.
 */
public final class SourceText {
  private SourceText() {}

  /** A file's text. It is UTF-8 unless it starts with the byte order mark of UTF-16. */
  public static String decode(byte[] file) {
    boolean wide = file.length > 1 && (file[0] & file[1]) == (byte) 0xfe && file[0] != file[1];
    return new String(file, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
  }

  /**
   * One part of a program. The compiler's messages call it by the name, and count its own lines.
   */
  public static String part(String name, String text) {
    String bare = text.startsWith("\ufeff") ? text.substring(1) : text;
    // The blank line ends a last line that a backslash would continue.
    return "#line 1 \""
        + ascii(name.replaceAll("[\"\\\\\\r\\n]", "_"))
        + "\"\n"
        + ascii(bare.replace("\r\n", "\n").replace('\r', '\n'))
        + "\n\n";
  }

  /** An octal escape means nothing in a comment, and the same bytes in a string. */
  private static String ascii(String text) {
    var out = new StringBuilder(text.length());
    for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
      if (b > 0) {
        out.append((char) b);
      } else {
        out.append('\\').append(b >> 6 & 3).append(b >> 3 & 7).append(b & 7);
      }
    }
    return out.toString();
  }
}
