package dev.kiln;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Indivisible updates of an element of a global or {@link Local} array. Each returns the old value.
 * On a device they order no other memory access.
 */
public final class Atomics {
  private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
  private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final VarHandle FLOATS = MethodHandles.arrayElementVarHandle(float[].class);
  private static final VarHandle DOUBLES = MethodHandles.arrayElementVarHandle(double[].class);

  private Atomics() {}

  /** Adds the value to the element. */
  public static int add(int[] array, int index, int value) {
    return (int) INTS.getAndAdd(array, index, value);
  }

  /** Stores the {@link Math#min(int, int)} of the element and the value. */
  public static int min(int[] array, int index, int value) {
    int old;
    do {
      old = (int) INTS.getVolatile(array, index);
    } while (!INTS.weakCompareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** Stores the {@link Math#max(int, int)} of the element and the value. */
  public static int max(int[] array, int index, int value) {
    int old;
    do {
      old = (int) INTS.getVolatile(array, index);
    } while (!INTS.weakCompareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** Stores the bitwise and of the element and the value. */
  public static int and(int[] array, int index, int value) {
    return (int) INTS.getAndBitwiseAnd(array, index, value);
  }

  /** Stores the bitwise or of the element and the value. */
  public static int or(int[] array, int index, int value) {
    return (int) INTS.getAndBitwiseOr(array, index, value);
  }

  /** Stores the bitwise xor of the element and the value. */
  public static int xor(int[] array, int index, int value) {
    return (int) INTS.getAndBitwiseXor(array, index, value);
  }

  /** Stores the value. */
  public static int exchange(int[] array, int index, int value) {
    return (int) INTS.getAndSet(array, index, value);
  }

  /** Stores the value if the element equals {@code expected}. */
  public static int compareAndExchange(int[] array, int index, int expected, int value) {
    return (int) INTS.compareAndExchange(array, index, expected, value);
  }

  /** Adds the value to the element. */
  public static long add(long[] array, int index, long value) {
    return (long) LONGS.getAndAdd(array, index, value);
  }

  /** Stores the {@link Math#min(long, long)} of the element and the value. */
  public static long min(long[] array, int index, long value) {
    long old;
    do {
      old = (long) LONGS.getVolatile(array, index);
    } while (!LONGS.weakCompareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** Stores the {@link Math#max(long, long)} of the element and the value. */
  public static long max(long[] array, int index, long value) {
    long old;
    do {
      old = (long) LONGS.getVolatile(array, index);
    } while (!LONGS.weakCompareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** Stores the bitwise and of the element and the value. */
  public static long and(long[] array, int index, long value) {
    return (long) LONGS.getAndBitwiseAnd(array, index, value);
  }

  /** Stores the bitwise or of the element and the value. */
  public static long or(long[] array, int index, long value) {
    return (long) LONGS.getAndBitwiseOr(array, index, value);
  }

  /** Stores the bitwise xor of the element and the value. */
  public static long xor(long[] array, int index, long value) {
    return (long) LONGS.getAndBitwiseXor(array, index, value);
  }

  /** Stores the value. */
  public static long exchange(long[] array, int index, long value) {
    return (long) LONGS.getAndSet(array, index, value);
  }

  /** Stores the value if the element equals {@code expected}. */
  public static long compareAndExchange(long[] array, int index, long expected, long value) {
    return (long) LONGS.compareAndExchange(array, index, expected, value);
  }

  /** Adds the value to the element. */
  public static float add(float[] array, int index, float value) {
    return (float) FLOATS.getAndAdd(array, index, value);
  }

  /** Stores the {@link Math#min(float, float)} of the element and the value. */
  public static float min(float[] array, int index, float value) {
    float old;
    do {
      old = (float) FLOATS.getVolatile(array, index);
    } while (!FLOATS.weakCompareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** Stores the {@link Math#max(float, float)} of the element and the value. */
  public static float max(float[] array, int index, float value) {
    float old;
    do {
      old = (float) FLOATS.getVolatile(array, index);
    } while (!FLOATS.weakCompareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** Stores the value. */
  public static float exchange(float[] array, int index, float value) {
    return (float) FLOATS.getAndSet(array, index, value);
  }

  /** Stores the value if the element has the raw bits of {@code expected}. */
  public static float compareAndExchange(float[] array, int index, float expected, float value) {
    return (float) FLOATS.compareAndExchange(array, index, expected, value);
  }

  /** Adds the value to the element. */
  public static double add(double[] array, int index, double value) {
    return (double) DOUBLES.getAndAdd(array, index, value);
  }

  /** Stores the {@link Math#min(double, double)} of the element and the value. */
  public static double min(double[] array, int index, double value) {
    double old;
    do {
      old = (double) DOUBLES.getVolatile(array, index);
    } while (!DOUBLES.weakCompareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** Stores the {@link Math#max(double, double)} of the element and the value. */
  public static double max(double[] array, int index, double value) {
    double old;
    do {
      old = (double) DOUBLES.getVolatile(array, index);
    } while (!DOUBLES.weakCompareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** Stores the value. */
  public static double exchange(double[] array, int index, double value) {
    return (double) DOUBLES.getAndSet(array, index, value);
  }

  /** Stores the value if the element has the raw bits of {@code expected}. */
  public static double compareAndExchange(
      double[] array, int index, double expected, double value) {
    return (double) DOUBLES.compareAndExchange(array, index, expected, value);
  }
}
