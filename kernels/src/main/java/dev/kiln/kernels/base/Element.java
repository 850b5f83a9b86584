package dev.kiln.kernels.base;

import java.lang.reflect.Array;

/**
 * An element type, named by its array type so that host code can be written once for all of them.
 *
 * @param <A> the array type, such as {@code float[]}
 * @param arrayType its class
 * @param bytes the size of an element
 */
public record Element<A>(Class<A> arrayType, int bytes) {
  public static final Element<byte[]> BYTE = new Element<>(byte[].class, Byte.BYTES);
  public static final Element<int[]> INT = new Element<>(int[].class, Integer.BYTES);
  public static final Element<long[]> LONG = new Element<>(long[].class, Long.BYTES);
  public static final Element<float[]> FLOAT = new Element<>(float[].class, Float.BYTES);
  public static final Element<double[]> DOUBLE = new Element<>(double[].class, Double.BYTES);

  /** A Java array of zeros. */
  public A newArray(int length) {
    return arrayType.cast(Array.newInstance(arrayType.getComponentType(), length));
  }

  /** Element 0 of a Java array of numbers, in its own box. */
  public Number first(A array) {
    return (Number) Array.get(array, 0);
  }

  @Override
  public String toString() {
    return arrayType.getComponentType().getName();
  }
}
