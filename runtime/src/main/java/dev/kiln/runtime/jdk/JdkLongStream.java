package dev.kiln.runtime.jdk;

import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;

/** Stands for a sequential {@link java.util.stream.LongStream}, and compiles to one loop. */
final class JdkLongStream {
  private final Source source;
  private boolean used;

  /**
   * Gives values to a sink for as long as that returns true, and says whether it did so to the end.
   */
  interface Source {
    boolean feed(LongPredicate sink);
  }

  /** What a reduction has so far. */
  private static final class Total {
    long value;
    long count;
  }

  JdkLongStream(Source source) {
    this.source = source;
  }

  static JdkLongStream range(long from, long to) {
    return new JdkLongStream(
        sink -> {
          for (long i = from; i < to; i++) {
            if (!sink.test(i)) {
              return false;
            }
          }
          return true;
        });
  }

  static JdkLongStream rangeClosed(long from, long last) {
    return new JdkLongStream(
        sink -> from > last || (range(from, last).allMatch(sink) && sink.test(last)));
  }

  static JdkLongStream of(long... values) {
    return JdkArrays.stream(values);
  }

  private Source take() {
    if (used) {
      throw new IllegalStateException("stream has already been operated upon or closed");
    }
    used = true;
    return source;
  }

  JdkLongStream filter(LongPredicate test) {
    Source values = take();
    return new JdkLongStream(sink -> values.feed(v -> !test.test(v) || sink.test(v)));
  }

  JdkLongStream map(LongUnaryOperator f) {
    Source values = take();
    return new JdkLongStream(sink -> values.feed(v -> sink.test(f.applyAsLong(v))));
  }

  JdkIntStream mapToInt(LongToIntFunction f) {
    Source values = take();
    return new JdkIntStream(sink -> values.feed(v -> sink.test(f.applyAsInt(v))));
  }

  JdkDoubleStream mapToDouble(LongToDoubleFunction f) {
    Source values = take();
    return new JdkDoubleStream(sink -> values.feed(v -> sink.test(f.applyAsDouble(v))));
  }

  JdkDoubleStream asDoubleStream() {
    return mapToDouble(v -> (double) v);
  }

  boolean allMatch(LongPredicate test) {
    return take().feed(test);
  }

  boolean noneMatch(LongPredicate test) {
    return allMatch(v -> !test.test(v));
  }

  boolean anyMatch(LongPredicate test) {
    return !noneMatch(test);
  }

  void forEach(LongConsumer action) {
    take()
        .feed(
            v -> {
              action.accept(v);
              return true;
            });
  }

  JdkOptionalLong findFirst() {
    var first = new Total();
    boolean none =
        take()
            .feed(
                v -> {
                  first.value = v;
                  return false;
                });
    return new JdkOptionalLong(!none, first.value);
  }

  long reduce(long identity, LongBinaryOperator f) {
    var total = new Total();
    total.value = identity;
    forEach(v -> total.value = f.applyAsLong(total.value, v));
    return total.value;
  }

  JdkOptionalLong reduce(LongBinaryOperator f) {
    var total = new Total();
    forEach(v -> total.value = total.count++ == 0 ? v : f.applyAsLong(total.value, v));
    return new JdkOptionalLong(total.count > 0, total.value);
  }

  JdkOptionalLong min() {
    return reduce(Math::min);
  }

  JdkOptionalLong max() {
    return reduce(Math::max);
  }

  long count() {
    var total = new Total();
    forEach(v -> total.count++);
    return total.count;
  }

  long sum() {
    return reduce(0, Long::sum);
  }

  JdkOptionalDouble average() {
    var total = new Total();
    forEach(
        v -> {
          total.value += v;
          total.count++;
        });
    return new JdkOptionalDouble(total.count > 0, (double) total.value / total.count);
  }
}
