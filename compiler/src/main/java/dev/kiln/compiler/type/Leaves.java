package dev.kiln.compiler.type;

import java.util.List;

/** Code that runs in the JVM sees a record or a vector as its primitives, in order. */
public final class Leaves {
  private Leaves() {}

  public static List<Primitive> of(Type type) {
    return type instanceof RecordType record
        ? record.components().stream().flatMap(component -> of(component.type()).stream()).toList()
        : List.of((Primitive) type.stored());
  }

  /** The position of a component's first leaf. */
  public static int before(RecordType record, int component) {
    return record.components().stream().limit(component).mapToInt(c -> of(c.type()).size()).sum();
  }

  public static String descriptor(Primitive type) {
    return switch (type) {
      case BOOLEAN -> "Z";
      case LONG -> "J";
      default -> type.name().substring(0, 1);
    };
  }
}
