package dev.kiln.compiler.description;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.compiler.adapt.Routines;
import dev.kiln.compiler.codec.Stored;
import dev.kiln.compiler.ir.Kernel;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DescriptionReaderTest {
  private int samples;

  @Test
  void makesEveryStoredClassFromAllItsPartsInOrder() throws ReflectiveOperationException {
    Set<Class<?>> stored = new LinkedHashSet<>();
    Stream.of(
            Description.class,
            Kernel.class,
            Outline.class,
            Replanned.class,
            Routines.class,
            StoredCode.class)
        .forEach(root -> reach(root, stored));
    for (Class<?> type : stored) {
      Object[] parts = samples(type);
      Object made = new DescriptionReader().make(type, parts);
      assertThat(made).as("DescriptionReader's case for %s", type).isInstanceOf(type);
      assertThat(partsOf(made)).as("the parts of %s", type).containsExactly(parts);
    }
  }

  /** Adds the classes whose objects a value of some type may hold. */
  private static void reach(Type type, Set<Class<?>> found) {
    if (type instanceof ParameterizedType generic) {
      Stream.of(generic.getActualTypeArguments()).forEach(argument -> reach(argument, found));
    } else if (type instanceof Class<?> plain && hasParts(plain)) {
      if (found.add(plain)) {
        partTypes(plain).forEach(part -> reach(part, found));
      }
    } else if (type instanceof Class<?> plain && plain.isInterface()) {
      Stream.of(plain.getPermittedSubclasses()).forEach(kind -> reach(kind, found));
    }
  }

  private static boolean hasParts(Class<?> type) {
    return type.isRecord() || Stored.class.isAssignableFrom(type);
  }

  private static Stream<Type> partTypes(Class<?> type) {
    return type.isRecord()
        ? Stream.of(type.getRecordComponents()).map(RecordComponent::getGenericType)
        : Stream.of(type.getDeclaredConstructors()[0].getGenericParameterTypes());
  }

  private static List<Object> partsOf(Object value) throws ReflectiveOperationException {
    if (value instanceof Stored stored) {
      return stored.parts();
    }
    List<Object> parts = new ArrayList<>();
    for (RecordComponent component : value.getClass().getRecordComponents()) {
      parts.add(component.getAccessor().invoke(value));
    }
    return parts;
  }

  private Object[] samples(Class<?> type) {
    return samples(type, true);
  }

  /** A part of the type's own class is null one level down. */
  private Object[] samples(Class<?> type, boolean nested) {
    return partTypes(type)
        .map(part -> part instanceof ParameterizedType generic ? generic.getRawType() : part)
        .map(
            part ->
                part != type
                    ? sample((Class<?>) part)
                    : nested ? new DescriptionReader().make(type, samples(type, false)) : null)
        .toArray();
  }

  /** Whether a sample of it needs no other of its kind. */
  private static boolean isFlat(Class<?> kind) {
    return kind.isRecord()
        && partTypes(kind)
            .noneMatch(
                part ->
                    part instanceof Class<?> plain
                        && (plain.isInterface() || Stored.class.isAssignableFrom(plain)));
  }

  private Object sample(Class<?> type) {
    int number = samples++;
    if (hasParts(type)) {
      Object made = new DescriptionReader().make(type, samples(type));
      assertThat(made).as("DescriptionReader's case for %s", type).isNotNull();
      return made;
    } else if (type.isEnum()) {
      return type.getEnumConstants()[0];
    } else if (type.isSealed()) {
      return sample(
          Stream.of(type.getPermittedSubclasses())
              .filter(DescriptionReaderTest::isFlat)
              .findFirst()
              .orElseThrow());
    } else if (type.isArray()) {
      return Array.newInstance(type.getComponentType(), number);
    }
    return Map.of(
            int.class,
            number,
            long.class,
            (long) number,
            boolean.class,
            number % 2 == 0,
            String.class,
            "text " + number,
            BigInteger.class,
            BigInteger.valueOf(number),
            List.class,
            List.of(),
            Map.class,
            Map.of())
        .get(type);
  }
}
