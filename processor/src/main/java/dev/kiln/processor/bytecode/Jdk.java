package dev.kiln.processor.bytecode;

import dev.kiln.compiler.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says which code stands for the JDK's. A class that {@code jdk.txt} lists may have a twin in the
 * runtime, such as {@code JdkArrays}, which is read as if it had the JDK's name.
 */
final class Jdk {
  private static final String TWINS = Type.KILN + "runtime.jdk.Jdk";
  private static final Pattern TWIN = Pattern.compile(Pattern.quote(TWINS) + "(\\w++)(?!\\$)");

  /** By class, the names of the methods that are taken from the JDK itself. */
  private static final Map<String, Set<String>> TAKEN = new HashMap<>();

  private static final Map<String, String> BY_SIMPLE_NAME = new HashMap<>();

  private Jdk() {}

  static {
    byte[] list = read(Jdk.class.getResourceAsStream("jdk.txt")).orElseThrow();
    for (String row : new String(list, StandardCharsets.UTF_8).split("\\R(?! )", -1)) {
      if (!row.isBlank() && !row.startsWith("#")) {
        List<String> words = List.of(row.strip().split("\\s+", -1));
        TAKEN.put(words.get(0), new HashSet<>(words.subList(1, words.size())));
        BY_SIMPLE_NAME.put(simple(words.get(0)), words.get(0));
      }
    }
  }

  /** A class of the JDK that runs the build. */
  static Optional<byte[]> classFile(String name) {
    return read(
        ClassLoader.getPlatformClassLoader()
            .getResourceAsStream(name.replace('.', '/') + ".class"));
  }

  private static Optional<byte[]> read(@Nullable InputStream in) {
    try (in) {
      return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether every JDK gives a method the same results, and has plain code for it. */
  static boolean takes(String owner, String method) {
    String everyClass = owner.substring(0, owner.lastIndexOf('.') + 1) + "*";
    Set<String> names = TAKEN.getOrDefault(owner, TAKEN.getOrDefault(everyClass, Set.of()));
    // The body of a lambda is a method, which only the one round it calls.
    return names.contains(method) || (!names.isEmpty() && method.startsWith("lambda$"));
  }

  /** The name that a class's twin would have. */
  static Optional<String> twin(String name) {
    return TAKEN.containsKey(name) ? Optional.of(TWINS + simple(name)) : Optional.empty();
  }

  /** A name or a descriptor with the JDK's classes in place of their twins. */
  static String original(String text) {
    return text.contains(TWINS)
        ? TWIN.matcher(text)
            .replaceAll(twin -> Objects.requireNonNull(BY_SIMPLE_NAME.get(twin.group(1))))
        : text;
  }

  private static String simple(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
