package dev.kiln.benchmarks.measure;

import java.lang.reflect.Array;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Compares results, which are arrays of floats, doubles, longs or ints, and throws if they differ.
 *
 * @param error the difference allowed, relative to the expected value or to 1 if that is greater
 * @param outliers the share of the elements that may differ by more
 */
public record Check(double error, double outliers) {
  /** Allows no difference. */
  public static final Check EXACT = new Check(0, 0);

  /** For arithmetic that is contracted, approximate or in another order. */
  public static final Check CLOSE = new Check(1e-3, 0);

  private static final int SAMPLE = 2048;

  /** Compares every element with that of another result. */
  public void whole(String who, Object result, Object expected) {
    compare(who, elements(result), elements(expected), Array.getLength(expected), i -> i);
  }

  /** Compares the first, the last and scattered elements; all of a short result. */
  public void sample(String who, Object result, IntToDoubleFunction expected) {
    int length = Array.getLength(result);
    IntUnaryOperator scattered = i -> i < 2 ? i * (length - 1) : Data.hash(0, i) % length;
    IntUnaryOperator index = length <= SAMPLE ? i -> i : scattered;
    compare(who, elements(result), expected, Math.min(length, SAMPLE), index);
  }

  /** Compares one value. */
  public void value(String who, double result, double expected) {
    compare(who, i -> result, i -> expected, 1, i -> i);
  }

  private void compare(
      String who,
      IntToDoubleFunction result,
      IntToDoubleFunction expected,
      int count,
      IntUnaryOperator index) {
    int[] wrong =
        IntStream.range(0, count)
            .parallel()
            .map(index)
            .filter(i -> !agree(result.applyAsDouble(i), expected.applyAsDouble(i)))
            .toArray();
    if (wrong.length > outliers * count) {
      int first = wrong[0];
      throw new IllegalStateException(
          "%s is wrong in %d of %d elements: element %d is %s, not %s"
              .formatted(
                  who,
                  wrong.length,
                  count,
                  first,
                  result.applyAsDouble(first),
                  expected.applyAsDouble(first)));
    }
  }

  private boolean agree(double result, double expected) {
    return Math.abs(result - expected) <= error * Math.max(1, Math.abs(expected));
  }

  private static IntToDoubleFunction elements(Object array) {
    if (array instanceof float[] floats) {
      return i -> floats[i];
    }
    if (array instanceof double[] doubles) {
      return i -> doubles[i];
    }
    if (array instanceof long[] longs) {
      return i -> (double) longs[i];
    }
    int[] ints = (int[]) array;
    return i -> ints[i];
  }
}
