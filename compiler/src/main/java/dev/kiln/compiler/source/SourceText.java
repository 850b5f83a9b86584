package dev.kiln.compiler.source;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes OpenCL C that people wrote into plain ASCII with Unix line ends. JOCL encodes strings in
 * the platform's charset, and drivers differ on what else they accept.
 */
public final class SourceText {
  /** How NVIDIA's driver and Oclgrind start a message. Both ignore {@code #line}. */
  private static final Pattern UNNAMED =
      Pattern.compile("(?m)^(?:<kernel>|input\\.cl):(\\d{1,9}):");

  private static final String MARK = "#line 1 \"";

  /** What is left open runs to the end of the file or the line, so no text is scanned twice. */
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile(
          "//[^\\n]*+|/\\*.*?(?:\\*/|\\z)|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"?|'(?:[^'\\\\\\n]++|\\\\.)*+'?",
          Pattern.DOTALL);

  private static final Pattern ANY_INCLUDE = Pattern.compile("#\\s*+include");
  private static final Pattern STRUCT =
      Pattern.compile(
          "\\bstruct\\b(?:\\s*+__attribute__[^{};]{0,200}+|[\\s\\w]{0,200}+)\\{([^{}]*+)}");
  private static final Pattern DIRECTIVE = Pattern.compile("#.*+");
  private static final Pattern CONDITIONAL =
      Pattern.compile("#\\s*+if.*?(?:#\\s*+endif|\\z)", Pattern.DOTALL);
  private static final Pattern MEMBER = Pattern.compile("\\b(\\w++)\\s*+[,;\\[]");

  private SourceText() {}

  /** A file's text. It is UTF-8 unless it starts with the byte order mark of UTF-16. */
  static String decode(byte[] file) {
    boolean wide = file.length > 1 && (file[0] & file[1]) == (byte) 0xfe && file[0] != file[1];
    return new String(file, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
  }

  /**
   * One part of a program. The compiler's messages call it by the name, and count its own lines.
   */
  public static String part(String name, String text) {
    // The blank line ends a last line that a backslash would continue.
    return MARK + ascii(name.replaceAll("[\"\\\\\\r\\n]", "_")) + "\"\n" + clean(text) + "\n\n";
  }

  static String clean(String text) {
    String bare = text.startsWith("\ufeff") ? text.substring(1) : text;
    return ascii(bare.replace("\r\n", "\n").replace('\r', '\n'));
  }

  /**
   * Clean text without its comments, its line continuations and any string that names no include.
   */
  public static String code(String text) {
    String joined =
        SourceTree.INCLUDE.matcher(text.replace("\\\n", "")).replaceAll("#include <$1>");
    return COMMENT_OR_STRING.matcher(joined).replaceAll(" ");
  }

  public static boolean mayInclude(String text) {
    return ANY_INCLUDE.matcher(text).find();
  }

  /**
   * The names of the members of each struct that clean text plainly defines, both with and without
   * those under an {@code #if}.
   */
  public static List<List<String>> memberNames(String text) {
    return STRUCT
        .matcher(code(text))
        .results()
        .map(struct -> struct.group(1))
        .flatMap(body -> Stream.of(body, CONDITIONAL.matcher(body).replaceAll("")))
        .map(body -> MEMBER.matcher(DIRECTIVE.matcher(body).replaceAll("")).results())
        .map(names -> names.map(name -> name.group(1)).distinct().toList())
        .filter(names -> names.size() > 1)
        .distinct()
        .toList();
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
