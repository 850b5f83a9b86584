package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.Unroll;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.Sizes;

// Twins: double
/**
 * The Euclidean norm in one pass, by Blue's method: small, middling and large elements have a sum
 * of squares each, scaled by a power of two so that it neither underflows nor overflows.
 */
final class FloatNorm {
  /** Elements above this are large, and those below its inverse small. 2^31 such squares fit. */
  private static final float LIMIT = Math.scalb((float) 1L, (Float.MAX_EXPONENT + 1) / 2 - 20);

  private static final Element<Squares[]> SQUARES = new Element<>(Squares[].class, 3 * Float.BYTES);

  /** The elements of an item, whose loads overlap. */
  private static final int BATCH = 8;

  record Squares(float small, float middling, float large) {}

  private FloatNorm() {}

  static Event start(
      Context context, Vector<float[]> x, DeviceArray<float[]> result, Event[] after) {
    var kernels = new FloatNormLauncher(context.device()).on(context.queue());
    float scale = LIMIT * LIMIT;
    var scales = new Scales(1 / LIMIT, LIMIT, scale, 1 / scale);
    return context.enqueue(
        scratch -> {
          DeviceArray<Squares[]> sums = scratch.take(SQUARES, 1);
          Range range = Range.of(Sizes.divideUp(x.size(), BATCH));
          Event summed =
              kernels.squaresAsync(
                  range,
                  scales,
                  x.size(),
                  range.size(0),
                  Math.abs(x.stride()),
                  x.array(),
                  sums,
                  after);
          return kernels.rootAsync(Range.of(1), scales, sums, result, summed);
        });
  }

  record Scales(float least, float most, float up, float down) {
    Squares square(float value) {
      float size = Math.abs(value);
      boolean small = size < least;
      boolean large = size > most;
      float scaled = size * (small ? up : large ? down : 1);
      float square = scaled * scaled;
      return new Squares(small ? square : 0, small || large ? 0 : square, large ? square : 0);
    }
  }

  static Squares none() {
    return new Squares(0, 0, 0);
  }

  static Squares add(Squares a, Squares b) {
    return new Squares(a.small + b.small, a.middling + b.middling, a.large + b.large);
  }

  @Kernel
  @Reduce(combine = "add", identity = "none")
  static Squares squares(@Index int i, Scales scales, int size, int items, int stride, float[] x) {
    Squares sum = none();
    for (@Unroll int turn = 0; turn < BATCH; turn++) {
      int at = i + turn * items;
      float value = x[Math.min(at, size - 1) * stride];
      sum = add(sum, scales.square(at < size ? value : 0));
    }
    return sum;
  }

  /** A NaN counts as middling, so it reaches the result by either of the first two branches. */
  @Kernel
  static void root(@Index int i, Scales scales, Squares[] sums, float[] result) {
    Squares sum = sums[i];
    float down = scales.down;
    if (sum.large != 0) {
      result[i] = (float) Math.sqrt(sum.large + sum.middling * down * down) * scales.up;
    } else if (sum.middling != 0) {
      result[i] = (float) Math.sqrt(sum.middling + sum.small * down * down);
    } else {
      result[i] = (float) Math.sqrt(sum.small) * down;
    }
  }
}
