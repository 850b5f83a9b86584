package dev.kiln.benchmarks.measure;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Inputs that are the same in every run, and quick to make at a quarter of a gigabyte. */
public final class Data {
  private Data() {}

  /** Returns floats in [0, 1). */
  public static float[] floats(int length, int seed) {
    float[] values = new float[length];
    IntStream.range(0, length).parallel().forEach(i -> values[i] = (hash(seed, i) >> 7) * 0x1p-24f);
    return values;
  }

  /** Returns whole floats in [0, bound), whose sums are exact in any order up to 2^24. */
  public static float[] wholeFloats(int length, int seed, int bound) {
    float[] values = new float[length];
    IntStream.range(0, length).parallel().forEach(i -> values[i] = hash(seed, i) % bound);
    return values;
  }

  /** Returns ints in [0, bound). */
  public static int[] ints(int length, int seed, int bound) {
    int[] values = new int[length];
    Arrays.parallelSetAll(values, i -> hash(seed, i) % bound);
    return values;
  }

  /** Returns the sum in double precision. */
  public static double sum(float[] values) {
    return IntStream.range(0, values.length).parallel().mapToDouble(i -> values[i]).sum();
  }

  /** Writes a power of two as one. */
  public static String power(int value) {
    return "2^" + Integer.numberOfTrailingZeros(value);
  }

  /** Returns 31 well-mixed bits. */
  static int hash(int seed, int index) {
    long bits = (((long) seed << 32) + index + 1) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 32)) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 29)) * 0x9E3779B97F4A7C15L;
    return (int) (bits >>> 33);
  }
}
