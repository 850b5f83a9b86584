package dev.kiln.runtime.chain;

import dev.kiln.KilnProvider.ChainCall.End;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The host's side of the last steps whose order does not matter, which are ordinary reductions. */
enum Total implements BinaryOperator<Object> {
  SUM,
  MIN,
  MAX;

  static Total of(End end) {
    return end == End.MIN ? MIN : end == End.MAX ? MAX : SUM;
  }

  /** What the step gives for a total, which is null for an empty range. */
  static @Nullable Object result(End end, @Nullable Object total) {
    long count = 0;
    Number value = 0;
    if (total instanceof LongTotal longs) {
      count = longs.count();
      value = longs.value();
    } else if (total instanceof DoubleTotal doubles) {
      count = doubles.count();
      value = of(end) == SUM ? doubles.corrected() : doubles.value();
    } else if (total instanceof FloatTotal floats) {
      count = floats.any() ? 1 : 0;
      value = of(end) == SUM ? floats.corrected() : floats.value();
    }
    return switch (end) {
      case COUNT -> Long.valueOf(count);
      case ANY_MATCH -> Boolean.valueOf(count > 0);
      case ALL_MATCH -> Boolean.valueOf(count == 0); // The kernel counts those that fail.
      case SUM -> value;
      case AVERAGE -> count == 0 ? null : Double.valueOf(value.doubleValue() / (double) count);
      default -> count == 0 ? null : value;
    };
  }

  @Override
  public Object apply(Object left, Object right) {
    if (left instanceof LongTotal a && right instanceof LongTotal b) {
      return this == SUM
          ? LongTotal.sum(a, b)
          : this == MIN ? LongTotal.min(a, b) : LongTotal.max(a, b);
    } else if (left instanceof FloatTotal a && right instanceof FloatTotal b) {
      return this == SUM
          ? FloatTotal.sum(a, b)
          : this == MIN ? FloatTotal.min(a, b) : FloatTotal.max(a, b);
    }
    var a = (DoubleTotal) left;
    var b = (DoubleTotal) right;
    return this == SUM
        ? DoubleTotal.sum(a, b)
        : this == MIN ? DoubleTotal.min(a, b) : DoubleTotal.max(a, b);
  }

  /** For JTP, where a record for each element would cost more than the element. */
  LongTotal of(long[] values, int count) {
    long total = this == SUM ? 0 : this == MIN ? Long.MAX_VALUE : Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      total =
          this == SUM
              ? total + values[i]
              : this == MIN ? Math.min(total, values[i]) : Math.max(total, values[i]);
    }
    return new LongTotal(total, count);
  }

  DoubleTotal of(double[] values, int count) {
    if (this != SUM) {
      double total = this == MIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
      for (int i = 0; i < count; i++) {
        total = this == MIN ? Math.min(total, values[i]) : Math.max(total, values[i]);
      }
      return new DoubleTotal(total, 0, count);
    }
    double total = 0;
    double error = 0;
    for (int i = 0; i < count; i++) {
      double sum = total + values[i];
      double part = sum - total;
      error += (total - (sum - part)) + (values[i] - part);
      total = sum;
    }
    return new DoubleTotal(total, error, count);
  }

  static FloatTotal narrow(DoubleTotal total) {
    float value = (float) total.value();
    return new FloatTotal(value, (float) (total.corrected() - value), total.count() > 0);
  }
}
