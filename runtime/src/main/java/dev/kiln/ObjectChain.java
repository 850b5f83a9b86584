package dev.kiln;

import dev.kiln.KilnProvider.ChainCall;
import dev.kiln.KilnProvider.ChainCall.End;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Chain} of objects, with the methods of {@link java.util.stream.Stream}. Only records and
 * enums can come back to the host.
 */
public final class ObjectChain<T> extends Chain {
  ObjectChain(ChainCall call) {
    super(call);
  }

  /** Makes a float of an element. */
  @FunctionalInterface
  public interface ToFloat<T> {
    /** Runs it. */
    float applyAsFloat(T value);
  }

  /** Runs an action for each element, in no particular order. */
  public void forEach(Consumer<? super T> action) {
    run(End.FOR_EACH, Consumer.class, action);
  }

  /** Keeps the elements that pass a test. */
  public ObjectChain<T> filter(Predicate<? super T> predicate) {
    return new ObjectChain<>(then(Predicate.class, predicate));
  }

  /** Replaces each element by an object, such as a record. */
  public <U> ObjectChain<U> map(Function<? super T, ? extends U> mapper) {
    return new ObjectChain<>(then(Function.class, mapper));
  }

  /** Replaces each element by an {@code int}. */
  public IntChain mapToInt(ToIntFunction<? super T> mapper) {
    return new IntChain(then(ToIntFunction.class, mapper));
  }

  /** Replaces each element by a {@code long}. */
  public LongChain mapToLong(ToLongFunction<? super T> mapper) {
    return new LongChain(then(ToLongFunction.class, mapper));
  }

  /** Replaces each element by a {@code float}. */
  public FloatChain mapToFloat(ToFloat<? super T> mapper) {
    return new FloatChain(then(ToFloat.class, mapper));
  }

  /** Replaces each element by a {@code double}. */
  public DoubleChain mapToDouble(ToDoubleFunction<? super T> mapper) {
    return new DoubleChain(then(ToDoubleFunction.class, mapper));
  }

  /** Combines the identity and the elements in their order. The operator must be associative. */
  public T reduce(T identity, BinaryOperator<T> operator) {
    return cast(fold(identity, BinaryOperator.class, operator));
  }

  /** Combines the elements in their order. The operator must be associative. */
  public Optional<T> reduce(BinaryOperator<T> operator) {
    return Optional.ofNullable(cast(run(End.REDUCE, BinaryOperator.class, operator)));
  }

  /**
   * Accumulates each element into the identity, and combines the results in their order. As in a
   * stream, the combiner must be associative and agree with the accumulator.
   */
  public <U> U reduce(
      U identity, BiFunction<U, ? super T, U> accumulator, BinaryOperator<U> combiner) {
    then(BiFunction.class, accumulator);
    return cast(fold(identity, BinaryOperator.class, combiner));
  }

  /** The first of the least elements. */
  public Optional<T> min(Comparator<? super T> comparator) {
    return Optional.ofNullable(cast(run(End.MIN_BY, Comparator.class, comparator)));
  }

  /** The first of the greatest elements. */
  public Optional<T> max(Comparator<? super T> comparator) {
    return Optional.ofNullable(cast(run(End.MAX_BY, Comparator.class, comparator)));
  }

  /** Whether any element passes a test. */
  public boolean anyMatch(Predicate<? super T> predicate) {
    return test(End.ANY_MATCH, Predicate.class, predicate);
  }

  /** Whether every element passes a test. */
  public boolean allMatch(Predicate<? super T> predicate) {
    return test(End.ALL_MATCH, Predicate.class, predicate);
  }

  /** Whether no element passes a test. */
  public boolean noneMatch(Predicate<? super T> predicate) {
    return !test(End.ANY_MATCH, Predicate.class, predicate);
  }

  /** The elements in their order. */
  public Object[] toArray() {
    return toArray(Object[]::new);
  }

  /** The elements in their order, in an array that the host makes with the generator. */
  public <A> A[] toArray(IntFunction<A[]> generator) {
    var elements = (Object[]) result(End.TO_ARRAY);
    A[] array = generator.apply(elements.length);
    if (array.length != elements.length) {
      throw new IllegalStateException(
          "The generator made an array of length %s for %s elements"
              .formatted(array.length, elements.length));
    }
    System.arraycopy(elements, 0, array, 0, elements.length);
    return array;
  }

  /** The elements in their order, in a list that cannot be changed. */
  public List<T> toList() {
    return cast(Collections.unmodifiableList(Arrays.asList(toArray())));
  }

  @SuppressWarnings({
    "unchecked",
    "NullAway",
    "TypeParameterUnusedInFormals"
  }) // The kernel made it.
  private static <R> R cast(@Nullable Object value) {
    return (R) value;
  }
}
