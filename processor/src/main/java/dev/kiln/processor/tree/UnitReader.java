package dev.kiln.processor.tree;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what {@link UnitWriter} stored. It creates only the records of the tree. */
public final class UnitReader {
  private static final Map<String, Class<?>> RECORDS =
      Stream.concat(
              Stream.of(Node.class.getDeclaredClasses()),
              Stream.of(
                  Method.class,
                  MethodRef.class,
                  FieldRef.class,
                  Local.class,
                  Position.class,
                  Constant.class,
                  ArrayType.class,
                  EnumType.class,
                  RecordType.class,
                  RecordType.Component.class))
          .collect(Collectors.toUnmodifiableMap(Class::getSimpleName, type -> type));
  private static final Map<String, Enum<?>> CONSTANTS =
      Stream.<Enum<?>[]>of(Primitive.values(), Marker.values(), Operator.values(), Problem.values())
          .flatMap(Stream::of)
          .collect(
              Collectors.toUnmodifiableMap(
                  c -> c.getDeclaringClass().getSimpleName() + "." + c.name(), c -> c));

  private final java.util.StringTokenizer words;
  private final List<Object> shared = new ArrayList<>();

  private UnitReader(String text) {
    words = new java.util.StringTokenizer(text);
  }

  /**
   * Reads a unit.
   *
   * @throws IOException if the text is damaged or has another version
   */
  public static Unit read(String name, String text) throws IOException {
    try {
      return new UnitReader(text).unit(name, text);
    } catch (ReflectiveOperationException | RuntimeException | StackOverflowError e) {
      throw new IOException("it is damaged", e);
    }
  }

  private Unit unit(String name, String text) throws IOException, ReflectiveOperationException {
    if (!words.nextToken().equals(UnitWriter.HEADER)) {
      throw new IOException("it is not Kiln's");
    }
    int version = Integer.parseInt(words.nextToken());
    if (version != UnitWriter.VERSION) {
      throw new IOException(
          "it has format " + version + ", and this processor reads format " + UnitWriter.VERSION);
    }
    String hash = words.nextToken();
    if (!words.nextToken().equals(UnitWriter.checksum(hash, text.split("\n", 3)[2]))) {
      throw new IOException("it is damaged");
    }
    Map<MethodRef, Method> methods = new LinkedHashMap<>();
    while (words.hasMoreTokens()) {
      Method method = (Method) Objects.requireNonNull(value());
      methods.put(method.ref(), method);
    }
    return new Unit(name, hash, methods);
  }

  private @Nullable Object value() throws ReflectiveOperationException {
    String word = words.nextToken();
    if (word.equals("null")) {
      return null;
    } else if (word.startsWith("@")) {
      return shared.get(Integer.parseInt(word.substring(1)));
    }
    Object value = fresh(word);
    if (UnitWriter.isShared(value)) {
      shared.add(value);
    }
    return value;
  }

  private Object fresh(String word) throws ReflectiveOperationException {
    Class<?> record = RECORDS.get(word);
    if (record != null) {
      var constructor = record.getDeclaredConstructors()[0];
      return constructor.newInstance(values(constructor.getParameterCount()).toArray());
    }
    Enum<?> constant = CONSTANTS.get(word);
    if (constant != null) {
      return constant;
    }
    String rest = word.substring(1);
    return switch (word.charAt(0)) {
      case '"' -> Words.unescape(rest);
      case '[' -> List.copyOf(values(Integer.parseInt(rest)));
      case '#' -> Integer.valueOf(rest);
      case 'L' -> Long.valueOf(rest);
      default -> Boolean.valueOf(word);
    };
  }

  private List<@Nullable Object> values(int count) throws ReflectiveOperationException {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      values.add(value());
    }
    return values;
  }
}
