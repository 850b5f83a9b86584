package dev.kiln;

import dev.kiln.KilnProvider.ChainCall;
import dev.kiln.KilnProvider.ChainCall.End;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link Chain} of ints, with the methods of {@link java.util.stream.IntStream}. */
public final class IntChain extends Chain {
  IntChain(ChainCall call) {
    super(call);
  }

  /** Makes a float of an element. */
  @FunctionalInterface
  public interface ToFloat {
    /** Runs it. */
    float applyAsFloat(int value);
  }

  /** Runs an action for each element, in no particular order. */
  public void forEach(IntConsumer action) {
    run(End.FOR_EACH, IntConsumer.class, action);
  }

  /** Keeps the elements that pass a test. */
  public IntChain filter(IntPredicate predicate) {
    return new IntChain(then(IntPredicate.class, predicate));
  }

  /** Replaces each element by an {@code int}. */
  public IntChain map(IntUnaryOperator mapper) {
    return new IntChain(then(IntUnaryOperator.class, mapper));
  }

  /** Replaces each element by a {@code long}. */
  public LongChain mapToLong(IntToLongFunction mapper) {
    return new LongChain(then(IntToLongFunction.class, mapper));
  }

  /** Replaces each element by a {@code float}. */
  public FloatChain mapToFloat(ToFloat mapper) {
    return new FloatChain(then(ToFloat.class, mapper));
  }

  /** Replaces each element by a {@code double}. */
  public DoubleChain mapToDouble(IntToDoubleFunction mapper) {
    return new DoubleChain(then(IntToDoubleFunction.class, mapper));
  }

  /** Replaces each element by an object, such as a record. */
  public <U> ObjectChain<U> mapToObj(IntFunction<? extends U> mapper) {
    return new ObjectChain<>(then(IntFunction.class, mapper));
  }

  /** Widens each element. */
  public LongChain asLongStream() {
    return new LongChain(unchanged());
  }

  /** Widens each element. */
  public DoubleChain asDoubleStream() {
    return new DoubleChain(unchanged());
  }

  /** The sum, which wraps as Java's does. */
  public int sum() {
    return ((Number) result(End.SUM)).intValue();
  }

  /** The least element, by {@link Math#min}. */
  public OptionalInt min() {
    return optional(run(End.MIN));
  }

  /** The greatest element, by {@link Math#max}. */
  public OptionalInt max() {
    return optional(run(End.MAX));
  }

  /** The mean of the elements. */
  public OptionalDouble average() {
    return DoubleChain.optional(run(End.AVERAGE));
  }

  /** Combines the identity and the elements in their order. The operator must be associative. */
  public int reduce(int identity, IntBinaryOperator operator) {
    return (Integer) Objects.requireNonNull(fold(identity, IntBinaryOperator.class, operator));
  }

  /** Combines the elements in their order. The operator must be associative. */
  public OptionalInt reduce(IntBinaryOperator operator) {
    return optional(run(End.REDUCE, IntBinaryOperator.class, operator));
  }

  /** Whether any element passes a test. */
  public boolean anyMatch(IntPredicate predicate) {
    return test(End.ANY_MATCH, IntPredicate.class, predicate);
  }

  /** Whether every element passes a test. */
  public boolean allMatch(IntPredicate predicate) {
    return test(End.ALL_MATCH, IntPredicate.class, predicate);
  }

  /** Whether no element passes a test. */
  public boolean noneMatch(IntPredicate predicate) {
    return !test(End.ANY_MATCH, IntPredicate.class, predicate);
  }

  /** The elements in their order. */
  public int[] toArray() {
    return (int[]) result(End.TO_ARRAY);
  }

  private static OptionalInt optional(@Nullable Object value) {
    return value instanceof Number number ? OptionalInt.of(number.intValue()) : OptionalInt.empty();
  }
}
