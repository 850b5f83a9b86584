package dev.kiln.compiler.builtin;

import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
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
  private static final Map<String, Builtin> METHODS = new LinkedHashMap<>();
  private static final Map<String, Builtin> INTERNAL = new HashMap<>();
  private static final Map<Builtin, String> CODE = new HashMap<>();
  private static final Map<Builtin, Routine> ROUTINES = new HashMap<>();

  static {
    try (InputStream in =
        Objects.requireNonNull(Builtins.class.getResourceAsStream("builtins.txt"))) {
      new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .flatMap(Builtins::expand)
          .forEach(Builtins::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Builtins() {}

  /** A method of Kiln's own kernel code, with the parameters of the built-in that it computes. */
  public record Routine(String owner, String name) {}

  /** Those that stand for a static method. */
  public static List<Builtin> all() {
    return List.copyOf(METHODS.values());
  }

  /** A method of {@code StrictMath} that has no row is the same as that of {@code Math}. */
  public static Optional<Builtin> find(String owner, String name, List<String> parameters) {
    Builtin found = METHODS.get(key(owner, name, parameters, false));
    return found == null && owner.equals("java.lang.StrictMath")
        ? find("java.lang.Math", name, parameters).filter(same -> same.ulps() == 0)
        : Optional.ofNullable(found);
  }

  /** The float form of a method that Java has only for doubles. */
  public static Optional<Builtin> narrowed(Builtin wide) {
    List<String> floats = Collections.nCopies(wide.parameters().size(), "float");
    return Optional.ofNullable(METHODS.get(key(wide.owner(), wide.name(), floats, true)));
  }

  /** A method of {@code Math} whose parameters have one type. */
  public static Builtin math(String name, Primitive type, int arity) {
    return find("java.lang.Math", name, Collections.nCopies(arity, type.javaName())).orElseThrow();
  }

  /** An operation on images, or one that only the compiler calls. */
  public static Builtin internal(String name) {
    return Objects.requireNonNull(INTERNAL.get(name), name);
  }

  /** What computes a built-in in a kernel of that mode, unless the device's own code does. */
  public static Optional<Routine> routine(Builtin builtin, boolean fast) {
    return Optional.ofNullable(fast && CODE.containsKey(builtin) ? null : ROUTINES.get(builtin));
  }

  /** OpenCL C over {@code a} to {@code d}: an expression, or statements that end in a semicolon. */
  public static String code(Builtin builtin) {
    return Objects.requireNonNull(CODE.get(builtin), builtin.name());
  }

  public static Collection<String> allCode() {
    return Collections.unmodifiableCollection(CODE.values());
  }

  private static String key(String owner, String name, List<String> parameters, boolean narrowed) {
    return (narrowed ? "~" : "") + owner + "." + name + parameters;
  }

  private static Stream<String> expand(String line) {
    if (!line.startsWith("<")) {
      return Stream.of(line);
    }
    int end = line.indexOf("> ");
    return Stream.of(line.substring(1, end).split(" ", -1))
        .map(
            word ->
                line.substring(end + 2)
                    .replace("$T", word)
                    .replace("$W", word.equals("int") ? "integer" : word)
                    .replace("$U", UNSIGNED.getOrDefault(word, ""))
                    .replace(
                        "$B",
                        word.equals("int")
                            ? "Integer"
                            : word.toUpperCase(Locale.ROOT).charAt(0) + word.substring(1))
                    .replace("$N", word.equals("long") ? "64" : "32"));
  }

  private static void add(String line) {
    String[] cells = (line + " :: :: ").split(" ::", -1);
    Matcher signature = SIGNATURE.matcher(cells[0].strip());
    if (!signature.matches()) {
      throw new IllegalStateException("Bad row: " + line);
    }
    String owner = signature.group(3);
    boolean internal = owner.equals("Image2D") || owner.equals("Kiln");
    List<String> parameters = List.of(signature.group(5).split(", ", -1));
    var builtin =
        new Builtin(
            (internal ? Type.KILN : owner.equals("FloatMath") ? Type.KILN + "math." : "java.lang.")
                + owner,
            signature.group(4),
            parameters.stream().map(Builtins::type).toList(),
            type(signature.group(2)),
            Integer.parseInt(cells[1].strip()),
            cells[4].strip(),
            !signature.group(1).isEmpty());
    if (internal) {
      INTERNAL.put(builtin.name(), builtin);
    } else {
      METHODS.put(key(builtin.owner(), builtin.name(), parameters, builtin.narrowed()), builtin);
    }
    String code = cells[2].strip();
    if (code.startsWith("@")) {
      String[] parts = (code + " ").split("[@. ]", 4);
      ROUTINES.put(builtin, new Routine("dev.kiln.runtime.math." + parts[1], parts[2]));
      code = parts[3].strip();
    }
    if (!code.isEmpty()) {
      CODE.put(builtin, code);
    }
    if (builtin.canThrow()) {
      CODE.put(builtin.faultTest(), cells[3].strip());
    }
  }

  private static Type type(String name) {
    return switch (name) {
      case "void", "image", "written_image", "sampler" ->
          Marker.valueOf(name.toUpperCase(Locale.ROOT));
      case "Float4" ->
          new RecordType(
              "dev.kiln.math.Float4",
              Stream.of("x", "y", "z", "w")
                  .map(lane -> new RecordType.Component(lane, Primitive.FLOAT))
                  .toList());
      default -> Primitive.valueOf(name.toUpperCase(Locale.ROOT));
    };
  }
}
