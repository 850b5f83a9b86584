package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A box is lowered as the primitive in it. */
final class Boxes {
  private static final Map<Primitive, String> NAMES =
      Map.of(
          Primitive.BOOLEAN,
          "java.lang.Boolean",
          Primitive.BYTE,
          "java.lang.Byte",
          Primitive.SHORT,
          "java.lang.Short",
          Primitive.CHAR,
          "java.lang.Character",
          Primitive.INT,
          "java.lang.Integer",
          Primitive.LONG,
          "java.lang.Long",
          Primitive.FLOAT,
          "java.lang.Float",
          Primitive.DOUBLE,
          "java.lang.Double");

  private static final Map<String, Primitive> CONTENTS =
      NAMES.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));

  private static final Map<String, Primitive> PRIMITIVES =
      Stream.of(Primitive.values()).collect(Collectors.toMap(Primitive::javaName, type -> type));

  private Boxes() {}

  static String name(Primitive type) {
    return Objects.requireNonNull(NAMES.get(type));
  }

  /** What a class boxes, if it is a box. */
  static @Nullable Primitive content(String className) {
    return CONTENTS.get(className);
  }

  /** The primitive of that name, if there is one. */
  static @Nullable Primitive primitive(String name) {
    return PRIMITIVES.get(name);
  }

  /** Java narrows before it boxes, in {@code Byte b = 1} and in {@code b++}. */
  static Value convert(Type type, Value value) {
    Primitive content = type instanceof ClassType ? content(type.javaName()) : null;
    return content != null
            && value instanceof Value.Scalar scalar
            && scalar.type() instanceof Primitive
        ? new Value.Scalar(Build.convert(content, scalar.expr()), content, scalar.presence())
        : value;
  }
}
