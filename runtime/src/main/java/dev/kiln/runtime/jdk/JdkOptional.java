package dev.kiln.runtime.jdk;

import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands for {@link java.util.Optional}. */
final class JdkOptional<T> {
  private final @Nullable T value;

  private JdkOptional(@Nullable T value) {
    this.value = value;
  }

  static <T> JdkOptional<T> empty() {
    return new JdkOptional<>(null);
  }

  static <T> JdkOptional<T> of(T value) {
    return new JdkOptional<>(Objects.requireNonNull(value));
  }

  static <T> JdkOptional<T> ofNullable(@Nullable T value) {
    return new JdkOptional<>(value);
  }

  boolean isPresent() {
    return value != null;
  }

  boolean isEmpty() {
    return value == null;
  }

  T get() {
    if (value == null) {
      throw new NoSuchElementException("No value present");
    }
    return value;
  }

  T orElseThrow() {
    return get();
  }

  <X extends Throwable> T orElseThrow(Supplier<X> failure) throws X {
    if (value == null) {
      throw failure.get();
    }
    return value;
  }

  T orElse(T other) {
    return value == null ? other : value;
  }

  T orElseGet(Supplier<T> other) {
    return value == null ? other.get() : value;
  }

  void ifPresent(Consumer<T> action) {
    if (value != null) {
      action.accept(value);
    }
  }

  JdkOptional<T> filter(Predicate<T> test) {
    Objects.requireNonNull(test);
    return new JdkOptional<>(value != null && test.test(value) ? value : null);
  }

  <R> JdkOptional<R> map(Function<T, R> f) {
    Objects.requireNonNull(f);
    return new JdkOptional<>(value == null ? null : f.apply(value));
  }

  <R> JdkOptional<R> flatMap(Function<T, JdkOptional<R>> f) {
    Objects.requireNonNull(f);
    return value == null ? empty() : Objects.requireNonNull(f.apply(value));
  }
}
