package dev.kiln.runtime.layout;

import dev.kiln.KilnException;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Gives classes the compiler's types, which say how they lie in device memory. */
public final class Types {
  private Types() {}

  /** The type of a primitive, an enum, a record of those, or an array of any of them. */
  public static Type of(Class<?> type) {
    return of(type, List.of());
  }

  private static Type of(Class<?> type, List<Class<?>> around) {
    // The compiler knows Kiln's classes by the names that they have before any shading.
    String name = type.getName().replace(KilnException.class.getPackageName() + ".", Type.KILN);
    if (type.isArray()) {
      return new ArrayType(of(type.getComponentType()));
    } else if (type.isPrimitive()) {
      return Primitive.valueOf(name.toUpperCase(Locale.ROOT));
    } else if (type.isEnum()) {
      return new EnumType(
          name, Arrays.stream(type.getEnumConstants()).map(c -> ((Enum<?>) c).name()).toList());
    } else if (!type.isRecord()) {
      throw new IllegalArgumentException("No device holds " + type.getName());
    } else if (around.contains(type)) {
      throw new IllegalArgumentException(type.getName() + " contains itself, so it has no size");
    }
    List<Class<?>> inside = Stream.concat(around.stream(), Stream.of(type)).toList();
    List<RecordType.Component> components = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Class<?> part = component.getType();
      if (!part.isPrimitive() && !part.isEnum() && !part.isRecord()) {
        throw new IllegalArgumentException(
            type.getName()
                + "."
                + component.getName()
                + " is no primitive, enum or record, so no device holds it");
      }
      components.add(new RecordType.Component(component.getName(), of(part, inside)));
    }
    return new RecordType(name, components);
  }
}
