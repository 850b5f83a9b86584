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

  /** JTP adds elements to an array, since a record for each would cost more than the element. */
  Object start(Class<?> type) {
    return type == LongTotal.class
        ? new long[] {this == SUM ? 0 : this == MIN ? Long.MAX_VALUE : Long.MIN_VALUE}
        : new double[] {
          this == SUM ? 0 : this == MIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY, 0
        };
  }

  void add(long value, long[] total) {
    total[0] =
        this == SUM
            ? total[0] + value
            : this == MIN ? Math.min(total[0], value) : Math.max(total[0], value);
  }

  void add(double value, double[] total) {
    if (this == SUM) {
      DoubleTotal sum =
          DoubleTotal.sum(new DoubleTotal(total[0], total[1], 0), DoubleTotal.of(value));
      total[0] = sum.value();
      total[1] = sum.error();
    } else {
      total[0] = this == MIN ? Math.min(total[0], value) : Math.max(total[0], value);
    }
  }

  /** The record of a class for such an array. */
  static Object finish(Class<?> type, Object total, int count) {
    if (total instanceof long[] longs) {
      return new LongTotal(longs[0], count);
    }
    var parts = (double[]) total;
    var exact = new DoubleTotal(parts[0], parts[1], count);
    float value = (float) parts[0];
    return type == DoubleTotal.class
        ? exact
        : new FloatTotal(value, (float) (exact.corrected() - value), count > 0);
  }
}
