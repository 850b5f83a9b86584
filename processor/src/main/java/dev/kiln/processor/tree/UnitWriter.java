package dev.kiln.processor.tree;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.RecordType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores methods as words in prefix order. A record is its simple name and its components, a list
 * {@code [} and its length and items; {@code @n} repeats the nth shared value that was finished.
 */
public final class UnitWriter {
  static final String HEADER = "kiln-ir";
  static final int VERSION = 2;
  private static final Map<Class<?>, List<java.lang.reflect.Method>> ACCESSORS =
      new java.util.concurrent.ConcurrentHashMap<>();

  private final StringBuilder out = new StringBuilder();
  private final Map<Object, Integer> shared = new HashMap<>();
  private final boolean positions;

  private UnitWriter(boolean positions) {
    this.positions = positions;
  }

  public static String hash(List<Method> methods) {
    return Words.hash(new UnitWriter(false).all(methods));
  }

  public static String write(String hash, List<Method> methods) {
    String body = new UnitWriter(true).all(methods);
    return HEADER + " " + VERSION + " " + hash + "\n" + checksum(hash, body) + "\n" + body;
  }

  /** Unlike the hash it covers positions, and it can be tested before anything is parsed. */
  static String checksum(String hash, String body) {
    return Words.hash(hash + body.replace("\r\n", "\n"));
  }

  /** Whether values of this kind are written once and then referred to. */
  static boolean isShared(Object value) {
    return value instanceof RecordType
        || value instanceof EnumType
        || value instanceof MethodRef
        || value instanceof Local
        || value instanceof FieldRef
        || value instanceof String;
  }

  private String all(List<Method> methods) {
    for (Method method : methods) {
      value(method);
      out.setCharAt(out.length() - 1, '\n');
    }
    return out.toString();
  }

  private void value(@Nullable Object value) {
    if (value == null || (value instanceof Position && !positions)) {
      word("null");
    } else if (value instanceof Node.Refused && !positions) {
      // No kernel has this compiled in, and rewording its error must make none stale.
      word("Refused");
    } else if (!isShared(value)) {
      fresh(value);
    } else if (shared.containsKey(value)) {
      word("@" + shared.get(value));
    } else {
      fresh(value);
      shared.put(value, shared.size());
    }
  }

  private void fresh(Object value) {
    if (value instanceof String text) {
      word("\"" + Words.escape(text));
    } else if (value instanceof Enum<?> constant) {
      word(constant.getDeclaringClass().getSimpleName() + "." + constant.name());
    } else if (value instanceof List<?> list) {
      word("[" + list.size());
      list.forEach(this::value);
    } else if (value instanceof Record) {
      word(value.getClass().getSimpleName());
      for (var accessor :
          ACCESSORS.computeIfAbsent(
              value.getClass(),
              type -> Stream.of(type.getRecordComponents()).map(c -> c.getAccessor()).toList())) {
        try {
          value(accessor.invoke(value));
        } catch (ReflectiveOperationException e) {
          throw new LinkageError(accessor.toString(), e);
        }
      }
    } else {
      word(
          value instanceof Long
              ? "L" + value
              : value instanceof Integer ? "#" + value : value.toString());
    }
  }

  private void word(String word) {
    out.append(word).append(' ');
  }
}
