package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.HostCall;
import dev.kiln.kernels.fft.Transforms;
import java.util.Objects;

/**
 * The discrete Fourier transform of complex data, of any length and in any number of dimensions.
 *
 * <pre>{@code
 * try (Fft<float[]> fft = Fft.ofFloat(device)) {
 *   fft.forward(FftShape.of(1024).withBatch(100), signals, spectra);
 *   fft.inverse(FftShape.of(rows, columns), image, image);
 * }
 * }</pre>
 *
 * <p>Each real part is followed by its imaginary part, and an array has exactly {@link
 * FftShape#extent()} elements. To transform in place, pass one array twice; otherwise the input is
 * left as it is. The forward transform is {@code out[k] = sum of in[j] exp(-2 pi i j k / n)}. The
 * inverse has the other sign and divides by {@code n}, so that it undoes the forward one.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public final class Fft<A> implements AutoCloseable {
  private final Context context;
  private final Transforms<A> transforms;

  private Fft(Context context, Transforms<A> transforms) {
    this.context = context;
    this.transforms = transforms;
  }

  /** Transforms in single precision. */
  public static Fft<float[]> ofFloat(Device device) {
    Context context = Context.of(device);
    return new Fft<>(context, Transforms.ofFloat(context));
  }

  /** Transforms in double precision. */
  public static Fft<double[]> ofDouble(Device device) {
    Context context = Context.of(device);
    return new Fft<>(context, Transforms.ofDouble(context));
  }

  /** The same on another queue. It shares this one's scratch memory, and needs no closing. */
  public Fft<A> on(CommandQueue queue) {
    Context other = context.on(queue);
    return new Fft<>(other, transforms.on(other));
  }

  /** Writes the spectrum of {@code in} to {@code out}. */
  public void forward(FftShape shape, A in, A out) {
    transform(shape, false, in, out);
  }

  /** Starts {@link #forward}. */
  public Event forwardAsync(FftShape shape, DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    return start(shape, false, in, out, after);
  }

  /** Writes to {@code out} the data whose spectrum is {@code in}. */
  public void inverse(FftShape shape, A in, A out) {
    transform(shape, true, in, out);
  }

  /** Starts {@link #inverse}. */
  public Event inverseAsync(FftShape shape, DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    return start(shape, true, in, out, after);
  }

  /** Frees the scratch memory. Work that has started still finishes. */
  @Override
  public void close() {
    context.close();
  }

  /** The device memory that it keeps between calls. */
  long scratchBytes() {
    return context.scratchBytes();
  }

  private void transform(FftShape shape, boolean inverse, A in, A out) {
    check(shape, in, out);
    try (HostCall call = context.hostCall()) {
      call.finish(start(shape, inverse, call.in(in, "in"), call.out(out, "out")));
    }
  }

  private Event start(
      FftShape shape, boolean inverse, DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    check(shape, in, out);
    Checks.on(context, in, "in");
    Checks.on(context, out, "out");
    return transforms.start(shape, inverse, Checks.inputOf(in, out), out, after);
  }

  private static void check(FftShape shape, Object in, Object out) {
    Checks.exactly(in, Objects.requireNonNull(shape, "shape is null").extent(), "in");
    Checks.exactly(out, shape.extent(), "out");
  }
}
