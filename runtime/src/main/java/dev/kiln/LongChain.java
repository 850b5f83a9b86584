package dev.kiln;

import dev.kiln.KilnProvider.ChainCall;
import dev.kiln.KilnProvider.ChainCall.End;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link Chain} of longs, with the methods of {@link java.util.stream.LongStream}. */
public final class LongChain extends Chain {
  LongChain(ChainCall call) {
    super(call);
  }

  /** Makes a float of an element. */
  @FunctionalInterface
  public interface ToFloat {
    /** Runs it. */
    float applyAsFloat(long value);
  }

  /** Runs an action for each element, in no particular order. */
  public void forEach(LongConsumer action) {
    run(End.FOR_EACH, LongConsumer.class, action);
  }

  /** Keeps the elements that pass a test. */
  public LongChain filter(LongPredicate predicate) {
    return new LongChain(then(LongPredicate.class, predicate));
  }

  /** Replaces each element by a {@code long}. */
  public LongChain map(LongUnaryOperator mapper) {
    return new LongChain(then(LongUnaryOperator.class, mapper));
  }

  /** Replaces each element by an {@code int}. */
  public IntChain mapToInt(LongToIntFunction mapper) {
    return new IntChain(then(LongToIntFunction.class, mapper));
  }

  /** Replaces each element by a {@code float}. */
  public FloatChain mapToFloat(ToFloat mapper) {
    return new FloatChain(then(ToFloat.class, mapper));
  }

  /** Replaces each element by a {@code double}. */
  public DoubleChain mapToDouble(LongToDoubleFunction mapper) {
    return new DoubleChain(then(LongToDoubleFunction.class, mapper));
  }

  /** Replaces each element by an object, such as a record. */
  public <U> ObjectChain<U> mapToObj(LongFunction<? extends U> mapper) {
    return new ObjectChain<>(then(LongFunction.class, mapper));
  }

  /** Widens each element. */
  public DoubleChain asDoubleStream() {
    return new DoubleChain(unchanged());
  }

  /** The sum, which wraps as Java's does. */
  public long sum() {
    return ((Number) result(End.SUM)).longValue();
  }

  /** The least element, by {@link Math#min}. */
  public OptionalLong min() {
    return optional(run(End.MIN));
  }

  /** The greatest element, by {@link Math#max}. */
  public OptionalLong max() {
    return optional(run(End.MAX));
  }

  /** The mean of the elements. */
  public OptionalDouble average() {
    return DoubleChain.optional(run(End.AVERAGE));
  }

  /** Combines the identity and the elements in their order. The operator must be associative. */
  public long reduce(long identity, LongBinaryOperator operator) {
    return (Long) Objects.requireNonNull(fold(identity, LongBinaryOperator.class, operator));
  }

  /** Combines the elements in their order. The operator must be associative. */
  public OptionalLong reduce(LongBinaryOperator operator) {
    return optional(run(End.REDUCE, LongBinaryOperator.class, operator));
  }

  /** Whether any element passes a test. */
  public boolean anyMatch(LongPredicate predicate) {
    return test(End.ANY_MATCH, LongPredicate.class, predicate);
  }

  /** Whether every element passes a test. */
  public boolean allMatch(LongPredicate predicate) {
    return test(End.ALL_MATCH, LongPredicate.class, predicate);
  }

  /** Whether no element passes a test. */
  public boolean noneMatch(LongPredicate predicate) {
    return !test(End.ANY_MATCH, LongPredicate.class, predicate);
  }

  /** The elements in their order. */
  public long[] toArray() {
    return (long[]) result(End.TO_ARRAY);
  }

  private static OptionalLong optional(@Nullable Object value) {
    return value instanceof Number number
        ? OptionalLong.of(number.longValue())
        : OptionalLong.empty();
  }
}
