package dev.kiln.runtime.opencl;

import dev.kiln.compiler.source.SourceText;
import dev.kiln.compiler.source.SourceTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The options of a hand-written program, in a form that every driver reads alike. Drivers take one
 * string, and differ on how to quote a space in it: PoCL 3.1 has no way for a folder.
 *
 * @param macros source that goes before the program
 * @param folders where the driver looks for headers
 */
record BuildOptions(String macros, String flags, List<File> folders) {
  private static final Pattern SPACE = Pattern.compile("\\s");

  /** What is quoted, a parenthesis, or a space that may start an option. */
  private static final Pattern BETWEEN = Pattern.compile("\"[^\"]*+\"|[()]|(\\s)(?=-[A-Za-z])");

  /** Reads a user's options. A string may hold several, and one may take two strings. */
  static BuildOptions of(List<String> options, TemporaryFolder temporary) throws IOException {
    var macros = new StringBuilder();
    List<String> flags = new ArrayList<>();
    List<File> folders = new ArrayList<>(List.of(new File(".")));
    for (String option : split(String.join(" ", options))) {
      String rest = option.substring(Math.min(2, option.length())).strip();
      if (option.startsWith("-I")) {
        folders.add(new File(unquoted(rest)));
      }
      // A flag comes before all source, so it could not override an earlier macro there.
      if (option.startsWith("-D") && (SPACE.matcher(rest).find() || !macros.isEmpty())) {
        String[] parts = rest.split("=", 2);
        String value = parts.length < 2 ? "1" : unquoted(parts[1]).replaceAll("[\r\n]", " ");
        macros.append("#define ").append(parts[0]).append(' ').append(value).append("\n\n");
      } else if (option.startsWith("-I") && SPACE.matcher(rest).find()) {
        flags.add("-I " + folder(Path.of(unquoted(rest)), temporary, flags.size()));
      } else {
        flags.add(option);
      }
    }
    return new BuildOptions(
        macros.isEmpty() ? "" : SourceText.part("options", macros.toString()),
        String.join(" ", flags),
        folders);
  }

  /** The text of the headers that a source may include from the folders. */
  String headersOf(String source) throws IOException {
    List<String> names = SourceTree.INCLUDE.matcher(source).results().map(m -> m.group(1)).toList();
    return String.join("\n", SourceTree.read("", names, this::header).texts().values());
  }

  private byte @Nullable [] header(String path) throws IOException {
    for (File folder : folders) {
      var file = new File(folder, path);
      if (file.isFile() && file.canRead()) {
        return Files.readAllBytes(file.toPath());
      }
    }
    return null;
  }

  /** The flags for a launcher's kernel. */
  static String flags(Map<String, Object> macros, boolean fast) {
    var flags = new StringBuilder(fast ? "-cl-fast-relaxed-math" : "");
    macros.forEach((name, value) -> flags.append(" -D" + name + "=" + literal(value)));
    return flags.toString();
  }

  private static List<String> split(String all) {
    List<String> options = new ArrayList<>();
    int start = 0;
    int depth = 0;
    int lastClosing = all.lastIndexOf(')');
    for (Matcher found = BETWEEN.matcher(all); found.find(); ) {
      if (found.group().equals("(")) {
        depth++;
      } else if (found.group().equals(")")) {
        depth = Math.max(0, depth - 1);
      } else if (found.group(1) != null && (depth == 0 || found.start() > lastClosing)) {
        options.add(all.substring(start, found.start()).strip());
        start = found.end();
      }
    }
    options.add(all.substring(start).strip());
    return options;
  }

  /** As a shell would read it. */
  private static String unquoted(String text) {
    return (text.matches("\"[^\"]*\"") ? text.substring(1, text.length() - 1) : text)
        .replace("\\\"", "\"");
  }

  /** Links need a privilege on Windows, whose drivers take quotes. */
  private static String folder(Path folder, TemporaryFolder temporary, int number)
      throws IOException {
    return folder.getFileSystem().getSeparator().equals("\\")
        ? "\"" + folder + "\""
        : Files.createSymbolicLink(
                temporary.path().resolve("include" + number), folder.toAbsolutePath())
            .toString();
  }

  private static String literal(Object value) {
    if (!(value instanceof Float || value instanceof Double)) {
      return "(" + Programs.literal(value) + ")";
    }
    double real = ((Number) value).doubleValue();
    if (!Double.isFinite(real)) {
      return Double.isNaN(real) ? "NAN" : real > 0 ? "INFINITY" : "(-INFINITY)";
    }
    return "(" + Double.toHexString(real) + (value instanceof Float ? "f)" : ")");
  }
}
