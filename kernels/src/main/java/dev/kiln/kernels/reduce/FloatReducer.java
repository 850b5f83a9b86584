package dev.kiln.kernels.reduce;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.Ranks;

// Twins: double int long
/** The reductions on {@code float}. */
public final class FloatReducer implements Reducer<float[]> {
  private static final Element<Best[]> BEST = new Element<>(Best[].class, 16);

  /** Whether a rank leaves room in its long for the lead, which makes a comparison half as dear. */
  private static final boolean PACKED = Float.BYTES == 4;

  /**
   * The greater score wins, and then the greater lead.
   *
   * @param lead how far the index is below the greatest int
   */
  record Best(long score, int lead) {}

  @Override
  public Event sum(
      Context context, DeviceArray<float[]> x, DeviceArray<float[]> result, Event[] after) {
    return kernels(context).totalAsync(Range.of(x.length()), x, result, after);
  }

  @Override
  public Event extreme(
      Context context,
      boolean least,
      DeviceArray<float[]> x,
      DeviceArray<float[]> result,
      Event[] after) {
    Range range = Range.of(x.length());
    return least
        ? kernels(context).minAsync(range, x, result, after)
        : kernels(context).maxAsync(range, x, result, after);
  }

  @Override
  public Event indexOfExtreme(
      Context context,
      boolean least,
      DeviceArray<float[]> x,
      DeviceArray<int[]> result,
      Event[] after) {
    FloatReducerLauncher kernels = kernels(context);
    return context.enqueue(
        scratch -> {
          DeviceArray<Best[]> best = scratch.take(BEST, 1);
          kernels.bestAsync(Range.of(x.length()), least ? -1 : 0, x, best, after);
          return kernels.indexAsync(Range.of(1), best, result);
        });
  }

  private static FloatReducerLauncher kernels(Context context) {
    return new FloatReducerLauncher(context.device()).on(context.queue());
  }

  @Kernel(math = MathMode.FAST)
  @Reduce(Reduce.Op.SUM)
  static float total(@Index int i, float[] x) {
    return x[i];
  }

  @Kernel
  @Reduce(Reduce.Op.MIN)
  static float min(@Index int i, float[] x) {
    return x[i];
  }

  @Kernel
  @Reduce(Reduce.Op.MAX)
  static float max(@Index int i, float[] x) {
    return x[i];
  }

  /** A flip of -1 reverses the order. NaN wins either way, as it does in {@code Math.min}. */
  @Kernel
  @Reduce(combine = "better", identity = "none")
  static Best best(@Index int i, int flip, float[] x) {
    float value = x[i];
    long score = Ranks.of(value) ^ (Ranks.isNaN(value) ? 0 : flip);
    int lead = Integer.MAX_VALUE - i;
    return PACKED
        ? new Best((score << 32) | Integer.toUnsignedLong(lead), 0)
        : new Best(score, lead);
  }

  static Best none() {
    return new Best(Long.MIN_VALUE, 0);
  }

  static Best better(Best a, Best b) {
    return a.score > b.score || (a.score == b.score && a.lead > b.lead) ? a : b;
  }

  @Kernel
  static void index(@Index int i, Best[] best, int[] result) {
    int lead = PACKED ? (int) best[i].score : best[i].lead;
    result[i] = lead == 0 ? -1 : Integer.MAX_VALUE - lead;
  }
}
