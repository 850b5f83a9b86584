package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.HostCall;
import dev.kiln.kernels.reduce.DoubleReducer;
import dev.kiln.kernels.reduce.FloatReducer;
import dev.kiln.kernels.reduce.IntReducer;
import dev.kiln.kernels.reduce.LongReducer;
import dev.kiln.kernels.reduce.Reducer;

/**
 * Reduces an array to one number: its sum, its least or greatest element, or the index of that.
 *
 * <p>Least and greatest are as {@link Math#min} and {@link Math#max} have them: -0.0 is less than
 * 0.0, and a NaN is both the least and the greatest element. A {@link Number} that is returned is
 * the box of the element type. An asynchronous result goes to element 0 of {@code result}, which
 * must not be an element of the input.
 *
 * @param <A> {@code int[]}, {@code long[]}, {@code float[]} or {@code double[]}
 */
public final class Reduction<A> implements AutoCloseable {
  private final Context context;
  private final Element<A> element;
  private final Reducer<A> reducer;

  private Reduction(Context context, Element<A> element, Reducer<A> reducer) {
    this.context = context;
    this.element = element;
    this.reducer = reducer;
  }

  /** Reductions of {@code int}. */
  public static Reduction<int[]> ofInt(Device device) {
    return new Reduction<>(Context.of(device), Element.INT, new IntReducer());
  }

  /** Reductions of {@code long}. */
  public static Reduction<long[]> ofLong(Device device) {
    return new Reduction<>(Context.of(device), Element.LONG, new LongReducer());
  }

  /** Reductions of {@code float}. */
  public static Reduction<float[]> ofFloat(Device device) {
    return new Reduction<>(Context.of(device), Element.FLOAT, new FloatReducer());
  }

  /** Reductions of {@code double}, which the device must support. */
  public static Reduction<double[]> ofDouble(Device device) {
    return new Reduction<>(Context.of(device), Element.DOUBLE, new DoubleReducer());
  }

  /** The same on another queue of the device. It shares the scratch, and needs no closing. */
  public Reduction<A> on(CommandQueue queue) {
    return new Reduction<>(context.on(queue), element, reducer);
  }

  /** The sum in the element type, so integers wrap. That of no elements is 0. */
  public Number sum(A x) {
    try (HostCall call = context.hostCall()) {
      return call.scalar(element, result -> sumAsync(call.in(x, "x"), result));
    }
  }

  /** Starts {@link #sum}. */
  public Event sumAsync(DeviceArray<A> x, DeviceArray<A> result, Event... after) {
    return reducer.sum(context, x, output(x, result), after);
  }

  /** The least element. That of none is infinity, or the integer type's greatest value. */
  public Number min(A x) {
    try (HostCall call = context.hostCall()) {
      return call.scalar(element, result -> minAsync(call.in(x, "x"), result));
    }
  }

  /** Starts {@link #min}. */
  public Event minAsync(DeviceArray<A> x, DeviceArray<A> result, Event... after) {
    return reducer.extreme(context, true, x, output(x, result), after);
  }

  /** The greatest element. That of none is minus infinity, or the integer type's least value. */
  public Number max(A x) {
    try (HostCall call = context.hostCall()) {
      return call.scalar(element, result -> maxAsync(call.in(x, "x"), result));
    }
  }

  /** Starts {@link #max}. */
  public Event maxAsync(DeviceArray<A> x, DeviceArray<A> result, Event... after) {
    return reducer.extreme(context, false, x, output(x, result), after);
  }

  /** The first index of the least element, so of the first NaN if any; -1 for an empty array. */
  public int argMin(A x) {
    try (HostCall call = context.hostCall()) {
      return call.scalar(Element.INT, result -> argMinAsync(call.in(x, "x"), result)).intValue();
    }
  }

  /** Starts {@link #argMin}. */
  public Event argMinAsync(DeviceArray<A> x, DeviceArray<int[]> result, Event... after) {
    return reducer.indexOfExtreme(context, true, x, output(x, result), after);
  }

  /** The first index of the greatest element, so of the first NaN if any; -1 for an empty array. */
  public int argMax(A x) {
    try (HostCall call = context.hostCall()) {
      return call.scalar(Element.INT, result -> argMaxAsync(call.in(x, "x"), result)).intValue();
    }
  }

  /** Starts {@link #argMax}. */
  public Event argMaxAsync(DeviceArray<A> x, DeviceArray<int[]> result, Event... after) {
    return reducer.indexOfExtreme(context, false, x, output(x, result), after);
  }

  /** Frees the scratch memory once the work that uses it is done. Later calls are refused. */
  @Override
  public void close() {
    context.close();
  }

  /** The element that the call overwrites. */
  private <R> DeviceArray<R> output(DeviceArray<A> x, DeviceArray<R> result) {
    Checks.on(context, x, "x");
    DeviceArray<R> first = Checks.result(context, result);
    Checks.apart(first, "result", x, "x");
    first.discard();
    return first;
  }
}
