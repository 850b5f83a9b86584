package dev.kiln;

import dev.kiln.KilnProvider.ChainCall;
import dev.kiln.KilnProvider.ChainCall.End;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link Chain} of doubles, with the methods of {@link java.util.stream.DoubleStream}. */
public final class DoubleChain extends Chain {
  DoubleChain(ChainCall call) {
    super(call);
  }

  /** Makes a float of an element. */
  @FunctionalInterface
  public interface ToFloat {
    /** Runs it. */
    float applyAsFloat(double value);
  }

  /** Runs an action for each element, in no particular order. */
  public void forEach(DoubleConsumer action) {
    run(End.FOR_EACH, DoubleConsumer.class, action);
  }

  /** Keeps the elements that pass a test. */
  public DoubleChain filter(DoublePredicate predicate) {
    return new DoubleChain(then(DoublePredicate.class, predicate));
  }

  /** Replaces each element by a {@code double}. */
  public DoubleChain map(DoubleUnaryOperator mapper) {
    return new DoubleChain(then(DoubleUnaryOperator.class, mapper));
  }

  /** Replaces each element by an {@code int}. */
  public IntChain mapToInt(DoubleToIntFunction mapper) {
    return new IntChain(then(DoubleToIntFunction.class, mapper));
  }

  /** Replaces each element by a {@code long}. */
  public LongChain mapToLong(DoubleToLongFunction mapper) {
    return new LongChain(then(DoubleToLongFunction.class, mapper));
  }

  /** Replaces each element by a {@code float}. */
  public FloatChain mapToFloat(ToFloat mapper) {
    return new FloatChain(then(ToFloat.class, mapper));
  }

  /** Replaces each element by an object, such as a record. */
  public <U> ObjectChain<U> mapToObj(DoubleFunction<? extends U> mapper) {
    return new ObjectChain<>(then(DoubleFunction.class, mapper));
  }

  /** The sum, with compensation for its rounding errors. Its last bits depend on the device. */
  public double sum() {
    return ((Number) result(End.SUM)).doubleValue();
  }

  /** The least element, by {@link Math#min}. */
  public OptionalDouble min() {
    return optional(run(End.MIN));
  }

  /** The greatest element, by {@link Math#max}. */
  public OptionalDouble max() {
    return optional(run(End.MAX));
  }

  /** The mean of the elements. */
  public OptionalDouble average() {
    return optional(run(End.AVERAGE));
  }

  /** Combines the identity and the elements in their order. The operator must be associative. */
  public double reduce(double identity, DoubleBinaryOperator operator) {
    return (Double) Objects.requireNonNull(fold(identity, DoubleBinaryOperator.class, operator));
  }

  /** Combines the elements in their order. The operator must be associative. */
  public OptionalDouble reduce(DoubleBinaryOperator operator) {
    return optional(run(End.REDUCE, DoubleBinaryOperator.class, operator));
  }

  /** Whether any element passes a test. */
  public boolean anyMatch(DoublePredicate predicate) {
    return test(End.ANY_MATCH, DoublePredicate.class, predicate);
  }

  /** Whether every element passes a test. */
  public boolean allMatch(DoublePredicate predicate) {
    return test(End.ALL_MATCH, DoublePredicate.class, predicate);
  }

  /** Whether no element passes a test. */
  public boolean noneMatch(DoublePredicate predicate) {
    return !test(End.ANY_MATCH, DoublePredicate.class, predicate);
  }

  /** The elements in their order. */
  public double[] toArray() {
    return (double[]) result(End.TO_ARRAY);
  }

  static OptionalDouble optional(@Nullable Object value) {
    return value instanceof Number number
        ? OptionalDouble.of(number.doubleValue())
        : OptionalDouble.empty();
  }
}
