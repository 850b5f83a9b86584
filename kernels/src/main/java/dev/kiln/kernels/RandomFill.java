package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.HostCall;
import dev.kiln.kernels.random.DoubleFills;
import dev.kiln.kernels.random.Fills;
import dev.kiln.kernels.random.FloatFills;

/**
 * Fills arrays with random numbers from {@link dev.kiln.math.Philox}, with the same bits on every
 * device. They are not fit for cryptography.
 *
 * <pre>{@code
 * try (RandomFill<float[]> random = RandomFill.ofFloat(device)) {
 *   random.normal(seed, 0, 0, 0.02, weights);
 * }
 * }</pre>
 *
 * <p>It has no state. A seed names an endless sequence, and a fill takes its values from number
 * {@code first} on. So a fill in pieces, on one device or several, gives what a single fill would.
 * Uniform and normal values draw on the same bits: for independent ones, use another seed.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public final class RandomFill<A> implements AutoCloseable {
  private final Context context;
  private final Fills<A> fills;

  private RandomFill(Context context, Fills<A> fills) {
    this.context = context;
    this.fills = fills;
  }

  /** Fills of floats, each from 24 random bits if it is uniform. */
  public static RandomFill<float[]> ofFloat(Device device) {
    return new RandomFill<>(Context.of(device), new FloatFills(device));
  }

  /** Fills of doubles, each from 53 random bits. */
  public static RandomFill<double[]> ofDouble(Device device) {
    return new RandomFill<>(Context.of(device), new DoubleFills(device));
  }

  /** The same on another queue. It needs no closing. */
  public RandomFill<A> on(CommandQueue queue) {
    return new RandomFill<>(context.on(queue), fills);
  }

  /**
   * Fills {@code out} with values from {@code low} up to, but never, {@code high}. Both are first
   * rounded to the element type.
   */
  public void uniform(long seed, long first, double low, double high, A out) {
    try (HostCall call = context.hostCall()) {
      call.finish(uniformAsync(seed, first, low, high, call.out(out, "out")));
    }
  }

  /** Starts {@link #uniform}. */
  public Event uniformAsync(
      long seed, long first, double low, double high, DeviceArray<A> out, Event... after) {
    check(first, out);
    return fills.uniform(context.queue(), seed, first, low, high, out, after);
  }

  /** Fills {@code out} from the normal distribution with this mean and standard deviation. */
  public void normal(long seed, long first, double mean, double deviation, A out) {
    try (HostCall call = context.hostCall()) {
      call.finish(normalAsync(seed, first, mean, deviation, call.out(out, "out")));
    }
  }

  /** Starts {@link #normal}. */
  public Event normalAsync(
      long seed, long first, double mean, double deviation, DeviceArray<A> out, Event... after) {
    check(first, out);
    return fills.normal(context.queue(), seed, first, mean, deviation, out, after);
  }

  /** Refuses later calls. It has no device memory to free. */
  @Override
  public void close() {
    context.close();
  }

  private void check(long first, DeviceArray<A> out) {
    Checks.on(context, out, "out");
    Checks.require(first >= 0, "first is %s, and must not be negative", first);
  }
}
