package dev.kiln.kernels.fft;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;

/** Runs passes as {@link FloatChunks}. */
final class CpuForm implements Form {
  /** A row of a chunk is two cache lines of the array. */
  private static final int ROW_BYTES = 128;

  /** What a core's second-level cache is taken to hold. */
  private static final int CACHE_BYTES = 320 << 10;

  private final int elementBytes;
  private final int capacity;

  CpuForm(Device device, int elementBytes) {
    this.elementBytes = elementBytes;
    capacity =
        (int) Math.min(device.localMemory() - Form.RESERVED_BYTES, CACHE_BYTES) / elementBytes;
  }

  @Override
  public double cost(int length, Access access) {
    // The last term evens the lengths out, which gives every pass lines for all the cores.
    return width(length) == 0 ? Double.POSITIVE_INFINITY : 1 + 4.0 / width(length) + 1e-5 * length;
  }

  @Override
  public <A> Event start(
      Launches<A> launches,
      Pass pass,
      Scaling scaling,
      DeviceArray<A> in,
      DeviceArray<A> out,
      Event... after) {
    int width = Math.min(width(pass.length()), Math.max(pass.lines(), 1));
    return launches.chunks(pass, width, scaling, in, out, after);
  }

  /** The lines of a chunk. The kernel says what local memory it takes. */
  private int width(int length) {
    int fitting = Math.max(capacity - 3 * length, 0) / (2 * (length + Radices.LARGEST_ODD + 1));
    return Integer.highestOneBit(Math.min(fitting, ROW_BYTES / (2 * elementBytes)));
  }
}
