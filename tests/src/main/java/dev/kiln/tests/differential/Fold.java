package dev.kiln.tests.differential;

import dev.kiln.Reduce;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Reduces the results of the work-items from first to last. */
final class Fold {
  private Fold() {}

  static Object of(Signature.Reduction reduction, Method kernel, List<Object> values)
      throws ReflectiveOperationException {
    Reduce.Op operation = reduction.operation();
    if (operation == Reduce.Op.CUSTOM) {
      Class<?> owner = kernel.getDeclaringClass();
      Method combine = Subject.method(owner, reduction.combine(), m -> m.getParameterCount() == 2);
      Object total =
          Subject.method(owner, reduction.identity(), m -> m.getParameterCount() == 0).invoke(null);
      for (Object value : values) {
        total = combine.invoke(null, total, value);
      }
      return total;
    }
    var numbers = values.stream().map(Number.class::cast);
    return switch (kernel.getReturnType().getName()) {
      case "boolean" ->
          operation == Reduce.Op.AND ? !values.contains(false) : values.contains(true);
      case "int" -> (int) whole(operation, numbers.mapToLong(Number::longValue), Integer.MAX_VALUE);
      case "long" -> whole(operation, numbers.mapToLong(Number::longValue), Long.MAX_VALUE);
      case "float" -> (float) real(operation, numbers.mapToDouble(Number::doubleValue));
      case "double" -> real(operation, numbers.mapToDouble(Number::doubleValue));
      default -> throw new IllegalArgumentException("No plain reduction for " + kernel);
    };
  }

  private static long whole(Reduce.Op operation, LongStream values, long most) {
    return switch (operation) {
      case SUM -> values.sum();
      case PRODUCT -> values.reduce(1, (a, b) -> a * b);
      case MIN -> values.reduce(most, Math::min);
      case MAX -> values.reduce(~most, Math::max);
      case AND -> values.reduce(-1, (a, b) -> a & b);
      case OR -> values.reduce(0, (a, b) -> a | b);
      case CUSTOM -> throw new IllegalArgumentException(operation.name());
    };
  }

  private static double real(Reduce.Op operation, DoubleStream values) {
    return switch (operation) {
      case SUM -> values.reduce(0, Double::sum);
      case PRODUCT -> values.reduce(1, (a, b) -> a * b);
      case MIN -> values.reduce(Double.POSITIVE_INFINITY, Math::min);
      case MAX -> values.reduce(Double.NEGATIVE_INFINITY, Math::max);
      default -> throw new IllegalArgumentException(operation + " of real numbers");
    };
  }
}
