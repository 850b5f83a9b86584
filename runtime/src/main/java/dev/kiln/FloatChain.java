package dev.kiln;

import dev.kiln.KilnProvider.ChainCall;
import dev.kiln.KilnProvider.ChainCall.End;
import java.util.Objects;
import java.util.OptionalDouble;

/** A {@link Chain} of floats, which GPUs compute faster than doubles. */
public final class FloatChain extends Chain {
  FloatChain(ChainCall call) {
    super(call);
  }

  /** An action on a float. */
  @FunctionalInterface
  public interface Consumer {
    /** Runs it. */
    void accept(float value);
  }

  /** A test of a float. */
  @FunctionalInterface
  public interface Predicate {
    /** Runs it. */
    boolean test(float value);
  }

  /** Makes a float of a float. */
  @FunctionalInterface
  public interface UnaryOperator {
    /** Runs it. */
    float applyAsFloat(float value);
  }

  /** Combines two floats. */
  @FunctionalInterface
  public interface BinaryOperator {
    /** Runs it. */
    float applyAsFloat(float left, float right);
  }

  /** Makes an int of a float. */
  @FunctionalInterface
  public interface ToInt {
    /** Runs it. */
    int applyAsInt(float value);
  }

  /** Makes a long of a float. */
  @FunctionalInterface
  public interface ToLong {
    /** Runs it. */
    long applyAsLong(float value);
  }

  /** Makes a double of a float. */
  @FunctionalInterface
  public interface ToDouble {
    /** Runs it. */
    double applyAsDouble(float value);
  }

  /** Makes an object of a float. */
  @FunctionalInterface
  public interface ToObject<U> {
    /** Runs it. */
    U apply(float value);
  }

  /** Runs an action for each element, in no particular order. */
  public void forEach(Consumer action) {
    run(End.FOR_EACH, Consumer.class, action);
  }

  /** Keeps the elements that pass a test. */
  public FloatChain filter(Predicate predicate) {
    return new FloatChain(then(Predicate.class, predicate));
  }

  /** Replaces each element by a {@code float}. */
  public FloatChain map(UnaryOperator mapper) {
    return new FloatChain(then(UnaryOperator.class, mapper));
  }

  /** Replaces each element by an {@code int}. */
  public IntChain mapToInt(ToInt mapper) {
    return new IntChain(then(ToInt.class, mapper));
  }

  /** Replaces each element by a {@code long}. */
  public LongChain mapToLong(ToLong mapper) {
    return new LongChain(then(ToLong.class, mapper));
  }

  /** Replaces each element by a {@code double}. */
  public DoubleChain mapToDouble(ToDouble mapper) {
    return new DoubleChain(then(ToDouble.class, mapper));
  }

  /** Replaces each element by an object, such as a record. */
  public <U> ObjectChain<U> mapToObj(ToObject<? extends U> mapper) {
    return new ObjectChain<>(then(ToObject.class, mapper));
  }

  /** Widens each element. */
  public DoubleChain asDoubleStream() {
    return new DoubleChain(unchanged());
  }

  /** The sum, with compensation for its rounding errors. Its last bits depend on the device. */
  public float sum() {
    return ((Number) result(End.SUM)).floatValue();
  }

  /** The least element, by {@link Math#min}. */
  public OptionalDouble min() {
    return DoubleChain.optional(run(End.MIN));
  }

  /** The greatest element, by {@link Math#max}. */
  public OptionalDouble max() {
    return DoubleChain.optional(run(End.MAX));
  }

  /** The mean of the elements. */
  public OptionalDouble average() {
    return DoubleChain.optional(run(End.AVERAGE));
  }

  /** Combines the identity and the elements in their order. The operator must be associative. */
  public float reduce(float identity, BinaryOperator operator) {
    return (Float) Objects.requireNonNull(fold(identity, BinaryOperator.class, operator));
  }

  /** Combines the elements in their order. The operator must be associative. */
  public OptionalDouble reduce(BinaryOperator operator) {
    return DoubleChain.optional(run(End.REDUCE, BinaryOperator.class, operator));
  }

  /** Whether any element passes a test. */
  public boolean anyMatch(Predicate predicate) {
    return test(End.ANY_MATCH, Predicate.class, predicate);
  }

  /** Whether every element passes a test. */
  public boolean allMatch(Predicate predicate) {
    return test(End.ALL_MATCH, Predicate.class, predicate);
  }

  /** Whether no element passes a test. */
  public boolean noneMatch(Predicate predicate) {
    return !test(End.ANY_MATCH, Predicate.class, predicate);
  }

  /** The elements in their order. */
  public float[] toArray() {
    return (float[]) result(End.TO_ARRAY);
  }
}
