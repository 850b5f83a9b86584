package dev.kiln.runtime.jdk;

import java.util.Comparator;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Stands for a sequential {@link java.util.stream.Stream}, and compiles to one loop. */
final class JdkStream<T> {
  /** Negative if only a run can tell. */
  private final long size;

  private final Source<T> source;
  private boolean used;

  /** Gives values to a sink for as long as that returns true, and says whether it always did. */
  interface Source<T> {
    boolean feed(Predicate<T> sink);
  }

  /** What a reduction has so far. */
  private static final class Total<T> {
    @Nullable T value;
    boolean isPresent;
  }

  JdkStream(long size, Source<T> source) {
    this.size = size;
    this.source = source;
  }

  static <T> JdkStream<T> of(T value) {
    return new JdkStream<>(1, sink -> sink.test(value));
  }

  static JdkStream<Object> of(Object[] values) {
    return JdkArrays.stream(values);
  }

  private Source<T> take() {
    if (used) {
      throw new IllegalStateException("stream has already been operated upon or closed");
    }
    used = true;
    return source;
  }

  JdkStream<T> filter(Predicate<T> test) {
    Objects.requireNonNull(test);
    Source<T> values = take();
    return new JdkStream<>(-1, sink -> values.feed(v -> !test.test(v) || sink.test(v)));
  }

  <R> JdkStream<R> map(Function<T, R> f) {
    Objects.requireNonNull(f);
    Source<T> values = take();
    return new JdkStream<>(size, sink -> values.feed(v -> sink.test(f.apply(v))));
  }

  JdkIntStream mapToInt(ToIntFunction<T> f) {
    Objects.requireNonNull(f);
    Source<T> values = take();
    return new JdkIntStream(size, sink -> values.feed(v -> sink.test(f.applyAsInt(v))));
  }

  JdkLongStream mapToLong(ToLongFunction<T> f) {
    Objects.requireNonNull(f);
    Source<T> values = take();
    return new JdkLongStream(size, sink -> values.feed(v -> sink.test(f.applyAsLong(v))));
  }

  JdkDoubleStream mapToDouble(ToDoubleFunction<T> f) {
    Objects.requireNonNull(f);
    Source<T> values = take();
    return new JdkDoubleStream(size, sink -> values.feed(v -> sink.test(f.applyAsDouble(v))));
  }

  boolean allMatch(Predicate<T> test) {
    Objects.requireNonNull(test);
    return take().feed(test);
  }

  boolean noneMatch(Predicate<T> test) {
    Objects.requireNonNull(test);
    return allMatch(v -> !test.test(v));
  }

  boolean anyMatch(Predicate<T> test) {
    return !noneMatch(test);
  }

  void forEach(Consumer<T> action) {
    Objects.requireNonNull(action);
    take()
        .feed(
            v -> {
              action.accept(v);
              return true;
            });
  }

  long count() {
    return mapToInt(v -> 0).count();
  }

  JdkOptional<T> findFirst() {
    var first = new Total<T>();
    first.isPresent =
        anyMatch(
            v -> {
              first.value = v;
              return true;
            });
    return result(first);
  }

  @Nullable T reduce(T identity, BinaryOperator<T> f) {
    Objects.requireNonNull(f);
    var total = new Total<T>();
    total.value = identity;
    forEach(v -> total.value = f.apply(total.value, v));
    return total.value;
  }

  JdkOptional<T> reduce(BinaryOperator<T> f) {
    Objects.requireNonNull(f);
    var total = new Total<T>();
    forEach(
        v -> {
          total.value = total.isPresent ? f.apply(total.value, v) : v;
          total.isPresent = true;
        });
    return result(total);
  }

  JdkOptional<T> min(Comparator<T> order) {
    return reduce(BinaryOperator.minBy(order));
  }

  JdkOptional<T> max(Comparator<T> order) {
    return reduce(BinaryOperator.maxBy(order));
  }

  private static <T> JdkOptional<T> result(Total<T> total) {
    return total.isPresent
        ? JdkOptional.of(Objects.requireNonNull(total.value))
        : JdkOptional.empty();
  }
}
