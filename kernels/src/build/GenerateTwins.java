import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Derives the kernels for other element types from those for {@code float}. The build runs it as
 * {@code java GenerateTwins.java SOURCE_ROOT FOLDER}.
 *
 * <p>A file with the line {@code // Twins: double int long} gets one twin for each type named, with
 * the same line numbers. In the twin for {@code int}:
 *
 * <ul>
 *   <li>the words {@code float}, {@code Float} and {@code FLOAT} become {@code int}, {@code
 *       Integer} and {@code INT};
 *   <li>{@code Float} inside a longer name becomes {@code Int}, as in {@code IntSum} and {@code
 *       Int4}, and so it does in the file's name.
 * </ul>
 *
 * <p>The twin for {@code double} also loses the cast of {@code (float) Math.sqrt(x)}, about which
 * javac would warn.
 */
public final class GenerateTwins {
  private static final Pattern MARK = Pattern.compile("(?m)^// Twins:(.*)$");
  private static final List<String> TYPES = List.of("double", "int", "long");

  private GenerateTwins() {}

  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]);
    Path folder = Files.createDirectories(Path.of(args[1]));
    Set<Path> written = new HashSet<>();
    for (Path file : javaFiles(root)) {
      String source = Files.readString(file);
      Matcher mark = MARK.matcher(source);
      if (!mark.find()) {
        continue;
      }
      String name = file.getFileName().toString();
      for (String type : mark.group(1).strip().split("\\s+")) {
        if (!TYPES.contains(type) || !name.contains("Float")) {
          throw new IllegalArgumentException(
              file + ": only a file with Float in its name has twins, and only for " + TYPES);
        }
        Path twin = folder.resolve(root.relativize(file)).resolveSibling(translate(name, type));
        String note = "// Generated from " + name + ". Change that file, not this one.";
        write(twin, MARK.matcher(translate(source, type)).replaceFirst(note));
        written.add(twin);
      }
    }
    for (Path file : javaFiles(folder)) {
      if (!written.contains(file)) {
        Files.delete(file);
      }
    }
  }

  private static String translate(String text, String type) {
    String title = Character.toUpperCase(type.charAt(0)) + type.substring(1);
    return (type.equals("double") ? text.replace("(float) Math.", "Math.") : text)
        .replaceAll("\\bfloat\\b", type)
        .replaceAll("\\bFLOAT\\b", type.toUpperCase(Locale.ROOT))
        .replaceAll("\\bFloat\\b", type.equals("int") ? "Integer" : title)
        .replace("Float", title);
  }

  private static void write(Path file, String source) throws IOException {
    // A newer time stamp would make Maven compile the whole module again.
    if (!Files.exists(file) || !Files.readString(file).equals(source)) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, source);
    }
  }

  private static List<Path> javaFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".java")).toList();
    }
  }
}
