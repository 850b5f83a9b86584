package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.HostCall;
import dev.kiln.kernels.topk.DoubleSelector;
import dev.kiln.kernels.topk.FloatSelector;
import dev.kiln.kernels.topk.IntSelector;
import dev.kiln.kernels.topk.LongSelector;
import dev.kiln.kernels.topk.Rows;
import dev.kiln.kernels.topk.Selection;
import dev.kiln.kernels.topk.Selector;

/**
 * Finds the k largest or smallest elements of each row of a matrix, in order, with their columns.
 *
 * <p>Values compare as in {@code Arrays.sort}: -0.0 is less than 0.0, and NaN is the largest. Of
 * equal values, that in the lower column comes first. The input has exactly {@code rows * columns}
 * elements, each output exactly {@code rows * k}, and k is from 0 to {@code columns}.
 *
 * @param <A> {@code int[]}, {@code long[]}, {@code float[]} or {@code double[]}
 */
public final class TopK<A> implements AutoCloseable {
  private final Context context;
  private final Selector<A> selector;

  private TopK(Context context, Selector<A> selector) {
    this.context = context;
    this.selector = selector;
  }

  /** Selection among values of {@code int}. */
  public static TopK<int[]> ofInt(Device device) {
    return new TopK<>(Context.of(device), new IntSelector());
  }

  /** Selection among values of {@code long}. */
  public static TopK<long[]> ofLong(Device device) {
    return new TopK<>(Context.of(device), new LongSelector());
  }

  /** Selection among values of {@code float}. */
  public static TopK<float[]> ofFloat(Device device) {
    return new TopK<>(Context.of(device), new FloatSelector());
  }

  /** Selection among values of {@code double}, which the device must support. */
  public static TopK<double[]> ofDouble(Device device) {
    return new TopK<>(Context.of(device), new DoubleSelector());
  }

  /** The same on another queue of the device. It shares the scratch, and needs no closing. */
  public TopK<A> on(CommandQueue queue) {
    return new TopK<>(context.on(queue), selector);
  }

  /** Writes the k largest of each row, largest first, and the columns in which they were. */
  public void largest(int rows, int columns, int k, A x, A values, int[] indexes) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          largestAsync(
              rows,
              columns,
              k,
              call.in(x, "x"),
              call.out(values, "values"),
              call.out(indexes, "indexes")));
    }
  }

  /** Starts {@link #largest}. */
  public Event largestAsync(
      int rows,
      int columns,
      int k,
      DeviceArray<A> x,
      DeviceArray<A> values,
      DeviceArray<int[]> indexes,
      Event... after) {
    return start(new Rows(rows, columns, k, 0), x, values, indexes, after);
  }

  /** Writes the k smallest of each row, smallest first, and the columns in which they were. */
  public void smallest(int rows, int columns, int k, A x, A values, int[] indexes) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          smallestAsync(
              rows,
              columns,
              k,
              call.in(x, "x"),
              call.out(values, "values"),
              call.out(indexes, "indexes")));
    }
  }

  /** Starts {@link #smallest}. */
  public Event smallestAsync(
      int rows,
      int columns,
      int k,
      DeviceArray<A> x,
      DeviceArray<A> values,
      DeviceArray<int[]> indexes,
      Event... after) {
    return start(new Rows(rows, columns, k, -1), x, values, indexes, after);
  }

  /** Frees the scratch memory once the work that uses it is done. Later calls are refused. */
  @Override
  public void close() {
    context.close();
  }

  private Event start(
      Rows shape,
      DeviceArray<A> x,
      DeviceArray<A> values,
      DeviceArray<int[]> indexes,
      Event[] after) {
    long rows = Checks.notNegative(shape.rows(), "rows");
    int columns = Checks.notNegative(shape.columns(), "columns");
    int k = Checks.notNegative(shape.k(), "k");
    Checks.require(k <= columns, "k is %s, but a row has only %s elements", k, columns);
    Checks.on(context, x, "x");
    Checks.on(context, values, "values");
    Checks.on(context, indexes, "indexes");
    Checks.exactly(x, rows * columns, "x");
    Checks.exactly(values, rows * k, "values");
    Checks.exactly(indexes, rows * k, "indexes");
    Checks.apart(values, "values", x, "x");
    Checks.apart(indexes, "indexes", x, "x");
    Checks.apart(indexes, "indexes", values, "values");
    values.discard();
    indexes.discard();
    return Selection.start(context, selector, shape, x, values, indexes, after);
  }
}
