package dev.kiln.math;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every lane of every vector type gives what the scalar operation gives. */
class LanewiseTest {
  // A double has over twice the digits of a float, so rounding these to float gives float's result.
  private static final Map<String, DoubleBinaryOperator> FLOATING =
      Map.ofEntries(
          entry("add", (a, b) -> a + b),
          entry("sub", (a, b) -> a - b),
          entry("mul", (a, b) -> a * b),
          entry("div", (a, b) -> a / b),
          entry("rem", (a, b) -> a % b),
          entry("min", Math::min),
          entry("max", Math::max),
          entry("negate", (a, b) -> -a),
          entry("abs", (a, b) -> Math.abs(a)),
          entry("sqrt", (a, b) -> Math.sqrt(a)),
          entry("floor", (a, b) -> Math.floor(a)),
          entry("ceil", (a, b) -> Math.ceil(a)),
          entry("rint", (a, b) -> Math.rint(a)));

  private static final Map<String, IntBinaryOperator> INTEGRAL =
      Map.ofEntries(
          entry("add", (a, b) -> a + b),
          entry("sub", (a, b) -> a - b),
          entry("mul", (a, b) -> a * b),
          entry("div", (a, b) -> a / b),
          entry("rem", (a, b) -> a % b),
          entry("min", Math::min),
          entry("max", Math::max),
          entry("and", (a, b) -> a & b),
          entry("or", (a, b) -> a | b),
          entry("xor", (a, b) -> a ^ b),
          entry("not", (a, b) -> ~a),
          entry("negate", (a, b) -> -a),
          entry("abs", (a, b) -> Math.abs(a)));

  private static final Map<String, DoubleBinaryOperator> COMMON =
      Map.of(
          "eq", (a, b) -> a == b ? -1 : 0,
          "ne", (a, b) -> a != b ? -1 : 0,
          "lt", (a, b) -> a < b ? -1 : 0,
          "le", (a, b) -> a <= b ? -1 : 0,
          "gt", (a, b) -> a > b ? -1 : 0,
          "ge", (a, b) -> a >= b ? -1 : 0,
          "toFloat", (a, b) -> a,
          "toDouble", (a, b) -> a,
          "toInt", (a, b) -> a,
          "toByte", (a, b) -> a);

  private static final double[] VALUES = {
    1, -1, 2.5, -3.5, 0.1, 7, 100, -128, 127, 1e9 + 1, -3e9, 3e9, 1e-42, 0, -0.0, Double.NaN, 1e300
  };

  private static final Map<Class<?>, RecordComponent[]> COMPONENTS =
      types().collect(Collectors.toMap(type -> type, Class::getRecordComponents));

  private final Random random = new Random(1);

  static Stream<Class<?>> types() {
    return Stream.of(
        Float2.class,
        Float4.class,
        Float8.class,
        Float16.class,
        Double2.class,
        Double4.class,
        Double8.class,
        Double16.class,
        Int2.class,
        Int4.class,
        Int8.class,
        Int16.class,
        Byte2.class,
        Byte4.class,
        Byte8.class,
        Byte16.class);
  }

  @ParameterizedTest
  @MethodSource("types")
  void agreesWithScalars(Class<?> type) throws ReflectiveOperationException {
    int checked = 0;
    for (Method method : type.getMethods()) {
      DoubleBinaryOperator scalar = scalar(type, method.getName());
      if (scalar != null) {
        checked++;
        for (int round = 0; round < 15; round++) {
          check(type, method, scalar);
        }
      }
    }
    assertThat(checked).isEqualTo(isIntegral(type) ? 30 : 27);
  }

  private void check(Class<?> type, Method method, DoubleBinaryOperator scalar)
      throws ReflectiveOperationException {
    Object left = vector(type);
    Object right = vector(type);
    boolean broadcast = method.getParameterCount() == 1 && method.getParameterTypes()[0] != type;
    Object result =
        method.getParameterCount() == 0
            ? method.invoke(left)
            : method.invoke(left, broadcast ? lane(right, 0) : right);
    for (int i = 0; i < COMPONENTS.get(type).length; i++) {
      double expected =
          scalar.applyAsDouble(
              lane(left, i).doubleValue(), lane(right, broadcast ? 0 : i).doubleValue());
      assertThat((Object) lane(result, i))
          .as("lane %d of %s.%s(%s)", i, left, method.getName(), right)
          .isEqualTo(cast(expected, element(result.getClass())));
    }
  }

  private static DoubleBinaryOperator scalar(Class<?> type, String name) {
    if (isIntegral(type) && INTEGRAL.containsKey(name)) {
      return (a, b) -> INTEGRAL.get(name).applyAsInt((int) a, (int) b);
    }
    return FLOATING.getOrDefault(name, COMMON.get(name));
  }

  private Object vector(Class<?> type) throws ReflectiveOperationException {
    Object array = Array.newInstance(element(type), COMPONENTS.get(type).length);
    for (int i = 0; i < Array.getLength(array); i++) {
      Number value;
      do {
        value = cast(VALUES[random.nextInt(VALUES.length)], element(type));
      } while (isIntegral(type) && value.intValue() == 0);
      Array.set(array, i, value);
    }
    return type.getMethod("load", array.getClass(), int.class).invoke(null, array, 0);
  }

  private static Number lane(Object vector, int i) throws ReflectiveOperationException {
    return (Number) COMPONENTS.get(vector.getClass())[i].getAccessor().invoke(vector);
  }

  private static Number cast(double value, Class<?> element) {
    return switch (element.getName()) {
      case "float" -> Float.valueOf((float) value);
      case "int" -> Integer.valueOf((int) value);
      case "byte" -> Byte.valueOf((byte) value);
      default -> Double.valueOf(value);
    };
  }

  private static Class<?> element(Class<?> type) {
    return COMPONENTS.get(type)[0].getType();
  }

  private static boolean isIntegral(Class<?> type) {
    return element(type) == int.class || element(type) == byte.class;
  }
}
