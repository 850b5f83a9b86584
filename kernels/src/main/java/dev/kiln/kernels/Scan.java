package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.HostCall;
import dev.kiln.kernels.scan.DoubleScanner;
import dev.kiln.kernels.scan.FloatScanner;
import dev.kiln.kernels.scan.IntScanner;
import dev.kiln.kernels.scan.LongScanner;
import dev.kiln.kernels.scan.Scanner;

/**
 * Prefix sums and compaction. Integer sums wrap. Floating-point sums are added in a fixed order, so
 * a device gives the same bits each time.
 *
 * @param <A> the array type
 */
public final class Scan<A> implements AutoCloseable {
  private final Context context;
  private final Scanner<A> scanner;

  private Scan(Context context, Scanner<A> scanner) {
    this.context = context;
    this.scanner = scanner;
  }

  private static <A> Scan<A> of(Device device, Scanner<A> scanner) {
    return new Scan<>(Context.of(device), scanner);
  }

  /** For {@code int} elements. */
  public static Scan<int[]> ofInt(Device device) {
    return of(device, new IntScanner());
  }

  /** For {@code long} elements. */
  public static Scan<long[]> ofLong(Device device) {
    return of(device, new LongScanner());
  }

  /** For {@code float} elements. */
  public static Scan<float[]> ofFloat(Device device) {
    return of(device, new FloatScanner());
  }

  /** For {@code double} elements. */
  public static Scan<double[]> ofDouble(Device device) {
    return of(device, new DoubleScanner());
  }

  /** The same on another queue of the device. It needs no closing. */
  public Scan<A> on(CommandQueue queue) {
    return new Scan<>(context.on(queue), scanner);
  }

  /** Sets {@code out[i]} to {@code in[0] + ... + in[i]}. The two may be one array. */
  public void inclusive(A in, A out) {
    try (HostCall call = context.hostCall()) {
      call.finish(inclusiveAsync(call.in(in, "in"), call.out(out, "out")));
    }
  }

  /** Starts {@link #inclusive}. */
  public Event inclusiveAsync(DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    return scan(true, in, out, after);
  }

  /** Sets {@code out[i]} to {@code in[0] + ... + in[i - 1]}. The two may be one array. */
  public void exclusive(A in, A out) {
    try (HostCall call = context.hostCall()) {
      call.finish(exclusiveAsync(call.in(in, "in"), call.out(out, "out")));
    }
  }

  /** Starts {@link #exclusive}. */
  public Event exclusiveAsync(DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    return scan(false, in, out, after);
  }

  private Event scan(boolean inclusive, DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    Checks.on(context, out, "out");
    Checks.exactly(out, Checks.on(context, in, "in"), "out");
    return scanner.scan(context, inclusive, Checks.inputOf(in, out), out, after);
  }

  /** The elements whose flag is set, in their order. */
  public A compact(A in, boolean[] keep) {
    try (HostCall call = context.hostCall()) {
      DeviceArray<A> source = call.in(in, "in");
      DeviceArray<A> out = call.temporary(scanner.element(), source.length());
      DeviceArray<int[]> count = call.temporary(Element.INT, 1);
      call.finish(compactAsync(source, call.in(keep, "keep"), out, count));
      return out.slice(0, count.download()[0]).download();
    }
  }

  /**
   * Starts to copy the elements whose flag is set to the start of {@code out}, which is at least as
   * long as {@code in}. Its other elements stay. Element 0 of {@code count} gets their number.
   */
  public Event compactAsync(
      DeviceArray<A> in,
      DeviceArray<boolean[]> keep,
      DeviceArray<A> out,
      DeviceArray<int[]> count,
      Event... after) {
    int length = Checks.on(context, in, "in");
    Checks.on(context, keep, "keep");
    Checks.on(context, out, "out");
    Checks.on(context, count, "count");
    Checks.exactly(keep, length, "keep");
    Checks.atLeast(out, length, "out");
    Checks.atLeast(count, 1, "count");
    Checks.apart(out, "out", in, "in");
    Checks.apart(count.slice(0, 1), "count", in, "in");
    Checks.apart(count.slice(0, 1), "count", out, "out");
    count.slice(0, 1).discard();
    return scanner.compact(context, in, keep, out, count, after);
  }

  /** Frees the scratch memory. */
  @Override
  public void close() {
    context.close();
  }
}
