package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.HostCall;
import dev.kiln.kernels.sort.DoubleSorter;
import dev.kiln.kernels.sort.FloatSorter;
import dev.kiln.kernels.sort.IntSorter;
import dev.kiln.kernels.sort.LongSorter;
import dev.kiln.kernels.sort.Sorter;

/**
 * A stable sort in place, in the order of {@link java.util.Arrays#sort}: -0.0 comes before 0.0, and
 * NaN last. To sort other data by a key, give their indexes as the values.
 *
 * @param <A> the array type of the keys
 */
public final class Sort<A> implements AutoCloseable {
  private final Context context;
  private final Sorter<A> sorter;

  private Sort(Context context, Sorter<A> sorter) {
    this.context = context;
    this.sorter = sorter;
  }

  private static <A> Sort<A> of(Device device, Sorter<A> sorter) {
    return new Sort<>(Context.of(device), sorter);
  }

  /** For {@code int} keys. */
  public static Sort<int[]> ofInt(Device device) {
    return of(device, new IntSorter());
  }

  /** For {@code long} keys. */
  public static Sort<long[]> ofLong(Device device) {
    return of(device, new LongSorter());
  }

  /** For {@code float} keys. */
  public static Sort<float[]> ofFloat(Device device) {
    return of(device, new FloatSorter());
  }

  /** For {@code double} keys. */
  public static Sort<double[]> ofDouble(Device device) {
    return of(device, new DoubleSorter());
  }

  /** The same on another queue of the device. It needs no closing. */
  public Sort<A> on(CommandQueue queue) {
    return new Sort<>(context.on(queue), sorter);
  }

  /** Sorts keys. */
  public void sort(A keys) {
    try (HostCall call = context.hostCall()) {
      call.finish(sortAsync(call.inOut(keys, "keys")));
    }
  }

  /** Sorts keys, and moves each value with its key. */
  public void sort(A keys, int[] values) {
    try (HostCall call = context.hostCall()) {
      call.finish(sortAsync(call.inOut(keys, "keys"), call.inOut(values, "values")));
    }
  }

  /** Starts {@link #sort(Object)}. */
  public Event sortAsync(DeviceArray<A> keys, Event... after) {
    Checks.on(context, keys, "keys");
    return sorter.sort(context, keys, null, after);
  }

  /** Starts {@link #sort(Object, int[])}. */
  public Event sortAsync(DeviceArray<A> keys, DeviceArray<int[]> values, Event... after) {
    Checks.on(context, values, "values");
    Checks.exactly(values, Checks.on(context, keys, "keys"), "values");
    Checks.apart(values, "values", keys, "keys");
    return sorter.sort(context, keys, values, after);
  }

  /** Frees the scratch memory. */
  @Override
  public void close() {
    context.close();
  }
}
