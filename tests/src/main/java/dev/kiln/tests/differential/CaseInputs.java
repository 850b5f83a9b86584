package dev.kiln.tests.differential;

import dev.kiln.Range;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Makes the same arguments every time, from the parameters' types and names. An array holds one
 * element per index: edge values first, paired with those of its neighbour, then random ones. The
 * names that mean something are listed in docs/testing.md.
 */
final class CaseInputs {
  private static final long[] WHOLE = Edges.CASES.whole();
  private static final double[] REAL = Edges.CASES.real();
  private static final int NO_EDGE = -1;

  private final Random random = new Random(7);
  private final Range range;
  private final int length;

  private CaseInputs(Range range) {
    this.range = range;
    long indexes = (long) Ranges.end(range, 0) * Ranges.end(range, 1) * Ranges.end(range, 2);
    length = (int) (indexes < 1 << 20 ? indexes : range.count());
  }

  static Call make(Subject subject) {
    var inputs = new CaseInputs(range(subject));
    var arguments = new ArrayList<Object>();
    subject.parameters().forEach(parameter -> arguments.add(inputs.argument(parameter, arguments)));
    return new Call(inputs.range, subject.newReceiver(), arguments);
  }

  private static Range range(Subject subject) {
    int[] size =
        switch (subject.indexes()) {
          case 2 -> new int[] {37, 27};
          case 3 -> new int[] {13, 11, 7};
          default -> new int[] {1009};
        };
    Case options = subject.method().getAnnotation(Case.class);
    if (options == null) {
      return Ranges.of(size, new int[0], new int[0]);
    }
    if (options.size().length > 0) {
      size = options.size();
    } else if (options.group().length > 0) {
      size = new int[] {384};
    }
    return Ranges.of(size, options.origin(), options.group());
  }

  private Object argument(Subject.Parameter parameter, List<Object> earlier) {
    String name = parameter.name();
    Class<?> element = parameter.type().getComponentType();
    if (parameter.isLocal()) {
      return range.group(0) * range.group(1) * range.group(2);
    }
    if (element == null) {
      return switch (parameter.type() == int.class ? name : "") {
        case "n" -> length;
        case "w", "h", "d" -> Ranges.end(range, "whd".indexOf(name));
        case "k" -> 5;
        default -> value(parameter.type(), name, NO_EDGE);
      };
    }
    if (name.startsWith("alias")) {
      return earlier.get(earlier.size() - 1);
    }
    if (name.startsWith("perm")) {
      var order = new ArrayList<>(IntStream.range(0, length).boxed().toList());
      Collections.shuffle(order, random);
      return order.stream().mapToInt(i -> i).toArray();
    }
    if (name.startsWith("blank")) {
      return Array.newInstance(element, length);
    }
    if (name.startsWith("many")) {
      return Array.newInstance(element, 100 * length);
    }
    return array(element, name, name.startsWith("wide") ? 16 * length : length, earlier.size());
  }

  private Object array(Class<?> type, String name, int count, int position) {
    Object array = Array.newInstance(type, count);
    int edges = WHOLE.length;
    for (int i = 0; i < count; i++) {
      int edge = i >= edges * edges ? NO_EDGE : position % 2 == 0 ? i % edges : i / edges;
      int row = name.startsWith("jagged") ? i % 7 : 5;
      Class<?> inner = type.getComponentType();
      Array.set(
          array,
          i,
          inner != null
              ? array(inner, name, row, position + i)
              : value(type, name, count <= 7 ? NO_EDGE : edge));
    }
    return array;
  }

  private Object value(Class<?> type, String name, int edge) {
    Object[] constants = type.getEnumConstants();
    if (constants != null) {
      return constants[random.nextInt(constants.length)];
    }
    if (type.isRecord()) {
      return newRecord(type, name);
    }
    long whole = edge != NO_EDGE ? WHOLE[edge] : random.nextLong() >> random.nextInt(64);
    double real = edge != NO_EDGE ? REAL[edge] : random.nextGaussian() * 100;
    if (name.startsWith("small")) {
      whole = random.nextInt(16);
      real = (double) whole;
    } else if (name.startsWith("unit")) {
      real = 0.001 + 0.998 * random.nextDouble();
    }
    return switch (type.getName()) {
      case "boolean" -> random.nextBoolean();
      case "byte" -> (byte) whole;
      case "short" -> (short) whole;
      case "char" -> (char) whole;
      case "int" -> (int) whole;
      case "long" -> whole;
      case "float" -> (float) real;
      case "double" -> real;
      default -> throw new IllegalArgumentException("No input for " + type);
    };
  }

  private Object newRecord(Class<?> type, String name) {
    Class<?>[] parts =
        Arrays.stream(type.getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(parts);
      constructor.setAccessible(true);
      return constructor.newInstance(
          Arrays.stream(parts).map(part -> value(part, name, NO_EDGE)).toArray());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a " + type, e);
    }
  }
}
