package dev.kiln.runtime.description;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes OpenCL C that people wrote into plain ASCII with Unix line ends. JOCL encodes strings in
 * the platform's charset, and drivers differ on what else they accept.
 */
public final class SourceText {
  /** How NVIDIA's driver and Oclgrind start a message. Both ignore {@code #line}. */
  private static final Pattern UNNAMED =
      Pattern.compile("(?m)^(?:<kernel>|input\\.cl):(\\d{1,9}):");

  private static final String MARK = "#line 1 \"";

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
    return MARK
        + ascii(name.replaceAll("[\"\\\\\\r\\n]", "_"))
        + "\"\n"
        + ascii(bare.replace("\r\n", "\n").replace('\r', '\n'))
        + "\n\n";
  }

  /**
   * Makes a log name the parts of a program and their lines. It asks for the program only if it has
   * to.
   */
  public static String locate(String log, Supplier<String> program) {
    if (!UNNAMED.matcher(log).find()) {
      return log;
    }
    List<String> lines = program.get().lines().toList();
    return UNNAMED
        .matcher(log)
        .replaceAll(
            place -> {
              int line = Integer.parseInt(place.group(1));
              for (int mark = Math.min(line - 1, lines.size()); mark > 0; mark--) {
                String text = lines.get(mark - 1);
                if (text.startsWith(MARK) && text.length() > MARK.length()) {
                  return Matcher.quoteReplacement(
                      text.substring(MARK.length(), text.length() - 1) + ":" + (line - mark) + ":");
                }
              }
              return "$0";
            });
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
