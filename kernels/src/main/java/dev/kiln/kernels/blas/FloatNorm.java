package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;

// Twins: double
/**
 * The Euclidean norm in one pass. It sums the squares three times over: scaled up, as they are, and
 * scaled down. The plain sum then tells which of the three neither underflowed nor overflowed.
 * Sorting each element into one of the sums would cost a GPU more than the loads do.
 */
final class FloatNorm {
  /** Even 2^31 squares of this size fit, and a sum above its inverse square loses nothing. */
  private static final float LIMIT = Math.scalb((float) 1L, (Float.MAX_EXPONENT + 1) / 2 - 20);

  private static final Scales SCALES =
      new Scales(LIMIT * LIMIT, 1 / (LIMIT * LIMIT), (float) Math.sqrt(LIMIT) * 1024);

  private static final Element<Squares[]> SQUARES = new Element<>(Squares[].class, 3 * Float.BYTES);

  record Squares(float raised, float plain, float lowered) {}

  private FloatNorm() {}

  static Event start(
      Context context, Vector<float[]> x, DeviceArray<float[]> result, Event[] after) {
    var kernels = new FloatNormLauncher(context.device()).on(context.queue());

    return context.enqueue(
        scratch -> {
          DeviceArray<Squares[]> sums = scratch.take(SQUARES, 1);
          Range range = Range.of(x.size());
          int stride = Math.abs(x.stride());
          Event summed =
              stride == 1
                  ? kernels.squaresAsync(range, SCALES, x.array(), sums, after)
                  : kernels.squaresStridedAsync(range, SCALES, x.array(), stride, sums, after);
          return kernels.rootAsync(Range.of(1), SCALES, sums, result, summed);
        });
  }

  /**
   * The factors, which are powers of two.
   *
   * @param slight no number of elements this small matters to a sum that overflows. Scaled down,
   *     their squares could be subnormal, which slows a CPU.
   */
  record Scales(float up, float down, float slight) {
    Squares square(float value) {
      float raised = value * up;
      float lowered = Math.abs(value) > slight ? value * down : 0;
      return new Squares(raised * raised, value * value, lowered * lowered);
    }
  }

  static Squares none() {
    return new Squares(0, 0, 0);
  }

  static Squares add(Squares a, Squares b) {
    return new Squares(a.raised + b.raised, a.plain + b.plain, a.lowered + b.lowered);
  }

  @Kernel
  @Reduce(combine = "add", identity = "none")
  static Squares squares(@Index int i, Scales scales, float[] x) {
    return scales.square(x[i]);
  }

  @Kernel
  @Reduce(combine = "add", identity = "none")
  static Squares squaresStrided(@Index int i, Scales scales, float[] x, int stride) {
    return scales.square(x[i * stride]);
  }

  /** A NaN reaches the result by the last branch. */
  @Kernel
  static void root(@Index int i, Scales scales, Squares[] sums, float[] result) {
    Squares sum = sums[i];
    if (sum.plain > Float.MAX_VALUE) {
      result[i] = (float) Math.sqrt(sum.lowered) * scales.up;
    } else if (sum.plain < scales.down) {
      result[i] = (float) Math.sqrt(sum.raised) * scales.down;
    } else {
      result[i] = (float) Math.sqrt(sum.plain);
    }
  }
}
