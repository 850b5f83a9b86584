package dev.kiln.runtime.jdk;

import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/** Stands for a sequential {@link java.util.stream.IntStream}, and compiles to one loop. */
final class JdkIntStream {
  private final Source source;
  private boolean used;

  /**
   * Gives values to a sink for as long as that returns true, and says whether it did so to the end.
   */
  interface Source {
    boolean feed(IntPredicate sink);
  }

  /** What a reduction has so far. */
  private static final class Total {
    int value;
    long count;
  }

  JdkIntStream(Source source) {
    this.source = source;
  }

  static JdkIntStream range(int from, int to) {
    return new JdkIntStream(
        sink -> {
          for (int i = from; i < to; i++) {
            if (!sink.test(i)) {
              return false;
            }
          }
          return true;
        });
  }

  static JdkIntStream rangeClosed(int from, int last) {
    return new JdkIntStream(
        sink -> from > last || (range(from, last).allMatch(sink) && sink.test(last)));
  }

  static JdkIntStream of(int... values) {
    return JdkArrays.stream(values);
  }

  private Source take() {
    if (used) {
      throw new IllegalStateException("stream has already been operated upon or closed");
    }
    used = true;
    return source;
  }

  JdkIntStream filter(IntPredicate test) {
    Source values = take();
    return new JdkIntStream(sink -> values.feed(v -> !test.test(v) || sink.test(v)));
  }

  JdkIntStream map(IntUnaryOperator f) {
    Source values = take();
    return new JdkIntStream(sink -> values.feed(v -> sink.test(f.applyAsInt(v))));
  }

  JdkLongStream mapToLong(IntToLongFunction f) {
    Source values = take();
    return new JdkLongStream(sink -> values.feed(v -> sink.test(f.applyAsLong(v))));
  }

  JdkDoubleStream mapToDouble(IntToDoubleFunction f) {
    Source values = take();
    return new JdkDoubleStream(sink -> values.feed(v -> sink.test(f.applyAsDouble(v))));
  }

  JdkLongStream asLongStream() {
    return mapToLong(v -> v);
  }

  JdkDoubleStream asDoubleStream() {
    return mapToDouble(v -> v);
  }

  boolean allMatch(IntPredicate test) {
    return take().feed(test);
  }

  boolean noneMatch(IntPredicate test) {
    return allMatch(v -> !test.test(v));
  }

  boolean anyMatch(IntPredicate test) {
    return !noneMatch(test);
  }

  void forEach(IntConsumer action) {
    take()
        .feed(
            v -> {
              action.accept(v);
              return true;
            });
  }

  JdkOptionalInt findFirst() {
    var first = new Total();
    boolean none =
        take()
            .feed(
                v -> {
                  first.value = v;
                  return false;
                });
    return new JdkOptionalInt(!none, first.value);
  }

  int reduce(int identity, IntBinaryOperator f) {
    var total = new Total();
    total.value = identity;
    forEach(v -> total.value = f.applyAsInt(total.value, v));
    return total.value;
  }

  JdkOptionalInt reduce(IntBinaryOperator f) {
    var total = new Total();
    forEach(v -> total.value = total.count++ == 0 ? v : f.applyAsInt(total.value, v));
    return new JdkOptionalInt(total.count > 0, total.value);
  }

  JdkOptionalInt min() {
    return reduce(Math::min);
  }

  JdkOptionalInt max() {
    return reduce(Math::max);
  }

  long count() {
    var total = new Total();
    forEach(v -> total.count++);
    return total.count;
  }

  int sum() {
    return reduce(0, Integer::sum);
  }

  JdkOptionalDouble average() {
    return asLongStream().average();
  }
}
