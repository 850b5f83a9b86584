import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Writes the vector records of {@code dev.kiln.math} from their template, and its tiles and the
 * stand-ins for the JDK's streams and optionals of primitives from those beside it. The build runs it as {@code java
 * GenerateVectors.java TEMPLATE FOLDER}.
 *
 * <p>A template is Java with three additions:
 *
 * <ul>
 *   <li>{@code #if a|b c} ... {@code #end} keeps its lines if each word holds. A word lists element
 *       types or lane counts, and a leading {@code !} negates it.
 *   <li>{@code ${name}} is one of {@link Shape#names}.
 *   <li>{@code [[separator:text]]} repeats the text for each lane, with {@code $L} for the name of
 *       the lane and {@code $I} for its number. An empty separator repeats the whole line.
 * </ul>
 */
public final class GenerateVectors {
  private static final Pattern NAME = Pattern.compile("\\$\\{(\\w+)}");
  private static final Pattern REPEAT = Pattern.compile("\\[\\[([^:]*):(.*)]]");
  private static final int LINE_LENGTH = 100;

  private GenerateVectors() {}

  public static void main(String[] args) throws IOException {
    Path vector = Path.of(args[0]);
    Path root = Path.of(args[1], "dev", "kiln");
    for (String element : List.of("Float", "Double", "Int", "Byte")) {
      for (int lanes : List.of(2, 4, 8, 16)) {
        write(vector, new Shape(element, lanes), root.resolve("math/" + element + lanes + ".java"));
      }
    }
    for (String element : List.of("Float", "Double", "Int")) {
      var one = new Shape(element, 1);
      write(vector.resolveSibling("Tile.template"), one, root.resolve("math/" + one.value("Tile") + ".java"));
    }
    Path jdk = root.resolve("runtime/jdk");
    for (String element : List.of("Int", "Long", "Double")) {
      var one = new Shape(element, 1);
      write(vector.resolveSibling("Stream.template"), one, jdk.resolve("Jdk" + element + "Stream.java"));
      write(vector.resolveSibling("Optional.template"), one, jdk.resolve("JdkOptional" + element + ".java"));
    }
  }

  private static void write(Path template, Shape shape, Path file) throws IOException {
    String source = expand(Files.readAllLines(template), shape);
    // A newer time stamp would make Maven compile the whole module again.
    if (!Files.exists(file) || !Files.readString(file).equals(source)) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, source);
    }
  }

  private static String expand(List<String> template, Shape shape) {
    List<String> lines = new ArrayList<>();
    Deque<Boolean> conditions = new ArrayDeque<>();
    for (String line : template) {
      if (line.startsWith("#if ")) {
        conditions.push(List.of(line.substring(4).split(" ")).stream().allMatch(shape::is));
      } else if (line.equals("#end")) {
        conditions.pop();
      } else if (!conditions.contains(false)) {
        lines.add(repeat(NAME.matcher(line).replaceAll(m -> shape.value(m.group(1))), shape));
      }
    }
    if (!conditions.isEmpty()) {
      throw new IllegalArgumentException("The template has an #if without its #end");
    }
    return String.join("\n", lines) + "\n";
  }

  private static String repeat(String line, Shape shape) {
    Matcher match = REPEAT.matcher(line);
    if (!match.find()) {
      return line;
    }
    String before = line.substring(0, match.start());
    String after = line.substring(match.end());
    String separator = match.group(1);
    List<String> items = shape.eachLane(match.group(2));
    if (separator.isEmpty()) {
      return before + String.join(after + "\n" + before, items) + after;
    }
    UnaryOperator<String> joined = gap -> String.join(separator + gap, items) + after;
    String oneLine = before + joined.apply(" ");
    if (oneLine.length() <= LINE_LENGTH) {
      return oneLine;
    }
    String newLine = "\n" + " ".repeat(line.length() - line.stripLeading().length() + 4);
    return before.stripTrailing() + newLine + joined.apply(newLine);
  }

  private record Shape(String element, int lanes) {
    String primitive() {
      return element.toLowerCase(Locale.ROOT);
    }

    Map<String, String> names() {
      boolean narrow = element.equals("Byte");
      boolean widened = narrow || element.equals("Float");
      List<String> lane = eachLane("$L");
      return Map.ofEntries(
          Map.entry("V", element + lanes),
          Map.entry("E", element),
          Map.entry("T", primitive()),
          Map.entry("Tile", element.replace("Float", "") + "Tile"),
          Map.entry("FORMAT", element.toUpperCase(Locale.ROOT)),
          Map.entry("N", "" + lanes),
          Map.entry("Last", "" + (lanes - 1)),
          Map.entry("Half", element + lanes / 2),
          Map.entry("Low", String.join(", ", lane.subList(0, lanes / 2))),
          Map.entry("High", String.join(", ", lane.subList(lanes / 2, lanes))),
          Map.entry("Joined", String.join(", ", halves())),
          Map.entry("Total", narrow ? "int" : primitive()),
          // Java's operators widen a byte to int, and Math's roots and roundings a float to double.
          Map.entry("Narrow", narrow ? "(byte) (" : ""),
          Map.entry("EndNarrow", narrow ? ")" : ""),
          Map.entry("Round", widened ? "(" + primitive() + ") " : ""));
    }

    String value(String name) {
      String value = names().get(name);
      if (value == null) {
        throw new IllegalArgumentException("The template uses the unknown name " + name);
      }
      return value;
    }

    boolean is(String word) {
      if (word.startsWith("!")) {
        return !is(word.substring(1));
      }
      List<String> choices = List.of(word.split("\\|"));
      return choices.contains(primitive()) || choices.contains("" + lanes);
    }

    List<String> eachLane(String text) {
      return IntStream.range(0, lanes)
          .mapToObj(i -> text.replace("$L", lane(i)).replace("$I", "" + i))
          .toList();
    }

    private List<String> halves() {
      Shape half = new Shape(element, lanes / 2);
      List<String> all = new ArrayList<>(half.eachLane("low.$L()"));
      all.addAll(half.eachLane("high.$L()"));
      return all;
    }

    private String lane(int i) {
      return lanes <= 4 ? "xyzw".substring(i, i + 1) : "s" + i;
    }
  }
}
