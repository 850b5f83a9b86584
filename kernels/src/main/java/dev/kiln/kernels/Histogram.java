package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.HostCall;
import dev.kiln.kernels.histogram.Counter;
import dev.kiln.kernels.histogram.DoubleCounter;
import dev.kiln.kernels.histogram.FloatCounter;
import dev.kiln.kernels.histogram.IntCounter;

/**
 * Counts values in bins of equal width.
 *
 * <p>There is one bin for each element of {@code counts}, and together they cover {@code low <= x <
 * high}. Other values, and NaN, are not counted. A value's bin is the whole part of {@code (x -
 * low) * bins / (high - low)}. For {@code int} that is exact, and the bounds must be whole numbers
 * from -2^31 to 2^31. Otherwise the bounds are rounded to the element type, as is each step of the
 * formula.
 *
 * @param <A> {@code int[]}, {@code float[]} or {@code double[]}
 */
public final class Histogram<A> implements AutoCloseable {
  private final Context context;
  private final Counter<A> counter;

  private Histogram(Context context, Counter<A> counter) {
    this.context = context;
    this.counter = counter;
  }

  /** Histograms of {@code int}. */
  public static Histogram<int[]> ofInt(Device device) {
    return new Histogram<>(Context.of(device), new IntCounter());
  }

  /** Histograms of {@code float}. */
  public static Histogram<float[]> ofFloat(Device device) {
    return new Histogram<>(Context.of(device), new FloatCounter());
  }

  /** Histograms of {@code double}, which the device must support. */
  public static Histogram<double[]> ofDouble(Device device) {
    return new Histogram<>(Context.of(device), new DoubleCounter());
  }

  /** The same on another queue of the device. It shares the scratch, and needs no closing. */
  public Histogram<A> on(CommandQueue queue) {
    return new Histogram<>(context.on(queue), counter);
  }

  /** Overwrites {@code counts} with the number of values in each bin. */
  public void count(A x, double low, double high, int[] counts) {
    try (HostCall call = context.hostCall()) {
      call.finish(countAsync(call.in(x, "x"), low, high, call.out(counts, "counts")));
    }
  }

  /** Starts {@link #count}. */
  public Event countAsync(
      DeviceArray<A> x, double low, double high, DeviceArray<int[]> counts, Event... after) {
    Checks.on(context, x, "x");
    Checks.on(context, counts, "counts");
    Checks.atLeast(counts, 1, "counts");
    Checks.apart(counts, "counts", x, "x");
    return counter.count(context, x, low, high, counts, after);
  }

  /** Frees the scratch memory once the work that uses it is done. Later calls are refused. */
  @Override
  public void close() {
    context.close();
  }
}
