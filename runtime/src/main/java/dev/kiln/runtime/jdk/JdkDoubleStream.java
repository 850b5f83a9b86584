package dev.kiln.runtime.jdk;

import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleConsumer;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;

/** Stands for a sequential {@link java.util.stream.DoubleStream}, and compiles to one loop. */
final class JdkDoubleStream {
  private final Source source;
  private boolean used;

  /**
   * Gives values to a sink for as long as that returns true, and says whether it did so to the end.
   */
  interface Source {
    boolean feed(DoublePredicate sink);
  }

  /** What a reduction has so far. */
  private static final class Total {
    double value;
    long count;
    double error;
    double plain;
  }

  JdkDoubleStream(Source source) {
    this.source = source;
  }

  static JdkDoubleStream of(double... values) {
    return JdkArrays.stream(values);
  }

  private Source take() {
    if (used) {
      throw new IllegalStateException("stream has already been operated upon or closed");
    }
    used = true;
    return source;
  }

  JdkDoubleStream filter(DoublePredicate test) {
    Source values = take();
    return new JdkDoubleStream(sink -> values.feed(v -> !test.test(v) || sink.test(v)));
  }

  JdkDoubleStream map(DoubleUnaryOperator f) {
    Source values = take();
    return new JdkDoubleStream(sink -> values.feed(v -> sink.test(f.applyAsDouble(v))));
  }

  JdkIntStream mapToInt(DoubleToIntFunction f) {
    Source values = take();
    return new JdkIntStream(sink -> values.feed(v -> sink.test(f.applyAsInt(v))));
  }

  JdkLongStream mapToLong(DoubleToLongFunction f) {
    Source values = take();
    return new JdkLongStream(sink -> values.feed(v -> sink.test(f.applyAsLong(v))));
  }

  boolean allMatch(DoublePredicate test) {
    return take().feed(test);
  }

  boolean noneMatch(DoublePredicate test) {
    return allMatch(v -> !test.test(v));
  }

  boolean anyMatch(DoublePredicate test) {
    return !noneMatch(test);
  }

  void forEach(DoubleConsumer action) {
    take()
        .feed(
            v -> {
              action.accept(v);
              return true;
            });
  }

  JdkOptionalDouble findFirst() {
    var first = new Total();
    boolean none =
        take()
            .feed(
                v -> {
                  first.value = v;
                  return false;
                });
    return new JdkOptionalDouble(!none, first.value);
  }

  double reduce(double identity, DoubleBinaryOperator f) {
    var total = new Total();
    total.value = identity;
    forEach(v -> total.value = f.applyAsDouble(total.value, v));
    return total.value;
  }

  JdkOptionalDouble reduce(DoubleBinaryOperator f) {
    var total = new Total();
    forEach(v -> total.value = total.count++ == 0 ? v : f.applyAsDouble(total.value, v));
    return new JdkOptionalDouble(total.count > 0, total.value);
  }

  JdkOptionalDouble min() {
    return reduce(Math::min);
  }

  JdkOptionalDouble max() {
    return reduce(Math::max);
  }

  long count() {
    var total = new Total();
    forEach(v -> total.count++);
    return total.count;
  }

  double sum() {
    return compensated().value;
  }

  JdkOptionalDouble average() {
    Total total = compensated();
    return new JdkOptionalDouble(total.count > 0, total.value / total.count);
  }

  /**
   * Kahan's sum, as in the JDK. Its error is NaN after an infinity, so a plain sum runs beside it.
   */
  private Total compensated() {
    var total = new Total();
    forEach(
        v -> {
          double corrected = v - total.error;
          double sum = total.value + corrected;
          total.error = (sum - total.value) - corrected;
          total.value = sum;
          total.plain += v;
          total.count++;
        });
    double sum = total.value - total.error;
    total.value = Double.isNaN(sum) && Double.isInfinite(total.plain) ? total.plain : sum;
    return total;
  }
}
