package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.attention.Heads;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.HostCall;
import java.util.Objects;

/**
 * Scaled dot-product attention: {@code softmax(q * transpose(k) / sqrt(headSize)) * v} for each
 * head. The scores never reach memory. They and the sums are floats, and the weights and the
 * results are rounded to the format of the arrays.
 */
public final class Attention implements AutoCloseable {
  private final Context context;
  private final boolean bfloat16;

  private Attention(Context context, boolean bfloat16) {
    this.context = context;
    this.bfloat16 = bfloat16;
  }

  /** For the bits of {@linkplain dev.kiln.math.Half halves}. */
  public static Attention ofHalf(Device device) {
    return new Attention(Context.of(device), false);
  }

  /** For the bits of {@link dev.kiln.math.BFloat16}s. */
  public static Attention ofBFloat16(Device device) {
    return new Attention(Context.of(device), true);
  }

  /** The same on another queue of the device. It needs no closing. */
  public Attention on(CommandQueue queue) {
    return new Attention(context.on(queue), bfloat16);
  }

  /** Writes each query's mixture of the values to {@code out}. */
  public void attend(AttentionShape shape, short[] q, short[] k, short[] v, short[] out) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          attendAsync(
              shape, call.in(q, "q"), call.in(k, "k"), call.in(v, "v"), call.out(out, "out")));
    }
  }

  /** Starts the same. */
  public Event attendAsync(
      AttentionShape shape,
      DeviceArray<short[]> q,
      DeviceArray<short[]> k,
      DeviceArray<short[]> v,
      DeviceArray<short[]> out,
      Event... after) {
    Objects.requireNonNull(shape, "shape is null");
    check(out, shape.queryLength(), "out");
    Checks.apart(out, "out", check(q, shape.queryLength(), "q"), "q");
    Checks.apart(out, "out", check(k, shape.keyLength(), "k"), "k");
    Checks.apart(out, "out", check(v, shape.keyLength(), "v"), "v");
    out.discard();
    return context.enqueue(scratch -> Heads.start(context, bfloat16, shape, q, k, v, out, after));
  }

  private DeviceArray<short[]> check(DeviceArray<short[]> array, int length, String name) {
    Checks.on(context, array, name);
    Checks.exactly(array, length, name);
    return array;
  }

  /** Later calls are refused. */
  @Override
  public void close() {
    context.close();
  }
}
