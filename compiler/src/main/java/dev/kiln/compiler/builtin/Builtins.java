package dev.kiln.compiler.builtin;

import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the table. */
public final class Builtins {
  private static final Pattern SIGNATURE = Pattern.compile("(~?)(\\w+) (\\w+)\\.(\\w+)\\((.*)\\)");
  private static final Map<String, String> UNSIGNED =
      Map.of("int", "uint", "long", "ulong", "float", "int", "double", "long");
  private static final Map<String, Builtin> TABLE = load();

  private Builtins() {}

  public static List<Builtin> all() {
    return List.copyOf(TABLE.values());
  }

  public static Optional<Builtin> find(String owner, String name, List<String> parameters) {
    return Optional.ofNullable(TABLE.get(key(owner, name, parameters, false)));
  }

  /** The float form of a method that Java has only for doubles. */
  public static Optional<Builtin> narrowed(Builtin wide) {
    return Optional.ofNullable(
        TABLE.get(
            key(
                wide.owner(),
                wide.name(),
                Collections.nCopies(wide.parameters().size(), "float"),
                true)));
  }

  /** A method of {@code Math} whose parameters have one type. */
  public static Builtin math(String name, Primitive type, int arity) {
    return find("java.lang.Math", name, Collections.nCopies(arity, type.javaName())).orElseThrow();
  }

  private static String key(String owner, String name, List<String> parameters, boolean narrowed) {
    return (narrowed ? "~" : "") + owner + "." + name + parameters;
  }

  private static Map<String, Builtin> load() {
    Map<String, Builtin> table = new LinkedHashMap<>();
    try (InputStream in =
        Objects.requireNonNull(Builtins.class.getResourceAsStream("builtins.txt"))) {
      new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .flatMap(Builtins::expand)
          .map(Builtins::parse)
          .forEach(
              row ->
                  table.put(
                      key(
                          row.owner(),
                          row.name(),
                          row.parameters().stream().map(Type::javaName).toList(),
                          row.narrowed()),
                      row));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return table;
  }

  private static Stream<String> expand(String line) {
    if (!line.startsWith("<")) {
      return Stream.of(line);
    }
    int end = line.indexOf("> ");
    return Stream.of(line.substring(1, end).split(" ", -1))
        .map(
            type ->
                line.substring(end + 2)
                    .replace("$T", type)
                    .replace("$U", UNSIGNED.getOrDefault(type, ""))
                    .replace(
                        "$B",
                        type.equals("int")
                            ? "Integer"
                            : type.toUpperCase(Locale.ROOT).charAt(0) + type.substring(1))
                    .replace("$N", String.valueOf(8 * type(type).bytes())));
  }

  private static Builtin parse(String line) {
    String[] cells = (line + " :: :: ").split(" ::", -1);
    Matcher signature = SIGNATURE.matcher(cells[0].strip());
    if (!signature.matches()) {
      throw new IllegalStateException("Bad row: " + line);
    }
    String owner = signature.group(3);
    return new Builtin(
        (owner.equals("FloatMath") ? Type.KILN + "math." : "java.lang.") + owner,
        signature.group(4),
        Stream.of(signature.group(5).split(", ", -1)).map(Builtins::type).toList(),
        type(signature.group(2)),
        Integer.parseInt(cells[1].strip()),
        cells[2].strip(),
        cells[3].strip(),
        cells[4].strip(),
        !signature.group(1).isEmpty());
  }

  private static Type type(String name) {
    return Primitive.valueOf(name.toUpperCase(Locale.ROOT));
  }
}
