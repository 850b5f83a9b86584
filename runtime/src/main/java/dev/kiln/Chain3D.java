package dev.kiln;

import dev.kiln.KilnProvider.ChainCall;
import dev.kiln.KilnProvider.ChainCall.End;

/** A {@link Chain} of the points of a volume. In their order, x changes fastest and z slowest. */
public final class Chain3D extends Chain {
  Chain3D(ChainCall call) {
    super(call);
  }

  /** An action on a point. */
  @FunctionalInterface
  public interface Consumer {
    /** Runs it. */
    void accept(int x, int y, int z);
  }

  /** A test of a point. */
  @FunctionalInterface
  public interface Predicate {
    /** Runs it. */
    boolean test(int x, int y, int z);
  }

  /** Makes an int of a point. */
  @FunctionalInterface
  public interface ToInt {
    /** Runs it. */
    int applyAsInt(int x, int y, int z);
  }

  /** Makes a long of a point. */
  @FunctionalInterface
  public interface ToLong {
    /** Runs it. */
    long applyAsLong(int x, int y, int z);
  }

  /** Makes a float of a point. */
  @FunctionalInterface
  public interface ToFloat {
    /** Runs it. */
    float applyAsFloat(int x, int y, int z);
  }

  /** Makes a double of a point. */
  @FunctionalInterface
  public interface ToDouble {
    /** Runs it. */
    double applyAsDouble(int x, int y, int z);
  }

  /** Makes an object of a point. */
  @FunctionalInterface
  public interface ToObject<U> {
    /** Runs it. */
    U apply(int x, int y, int z);
  }

  /** Runs an action for each element, in no particular order. */
  public void forEach(Consumer action) {
    run(End.FOR_EACH, Consumer.class, action);
  }

  /** Keeps the elements that pass a test. */
  public Chain3D filter(Predicate predicate) {
    return new Chain3D(then(Predicate.class, predicate));
  }

  /** Replaces each element by an {@code int}. */
  public IntChain mapToInt(ToInt mapper) {
    return new IntChain(then(ToInt.class, mapper));
  }

  /** Replaces each element by a {@code long}. */
  public LongChain mapToLong(ToLong mapper) {
    return new LongChain(then(ToLong.class, mapper));
  }

  /** Replaces each element by a {@code float}. */
  public FloatChain mapToFloat(ToFloat mapper) {
    return new FloatChain(then(ToFloat.class, mapper));
  }

  /** Replaces each element by a {@code double}. */
  public DoubleChain mapToDouble(ToDouble mapper) {
    return new DoubleChain(then(ToDouble.class, mapper));
  }

  /** Replaces each element by an object, such as a record. */
  public <U> ObjectChain<U> mapToObj(ToObject<? extends U> mapper) {
    return new ObjectChain<>(then(ToObject.class, mapper));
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
}
