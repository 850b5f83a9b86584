package dev.kiln.kernels.random;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.kernels.base.Checks;
import dev.kiln.math.Float4;

// Twins: double
/**
 * Fills of {@code float}. A sequence comes in blocks of four values, and an item makes one. The
 * array starts {@code skipped} values into block {@code first}.
 */
@SuppressWarnings("cast") // The parameters are doubles, so one twin's casts of them do nothing.
public final class FloatFills implements Fills<float[]> {
  private static final int BLOCK = 4;

  private final FloatFillsLauncher launcher;

  public FloatFills(Device device) {
    launcher = new FloatFillsLauncher(device);
  }

  @Kernel
  static void uniformBlocks(
      @Index int i,
      long seed,
      long first,
      int skipped,
      float low,
      float width,
      float most,
      float[] out) {
    // Rounding could otherwise reach the upper limit.
    store(
        Draws.uniformFloats(seed, first + i).mul(width).add(low).min(Float4.splat(most)),
        i,
        skipped,
        out);
  }

  @Kernel
  static void normalBlocks(
      @Index int i, long seed, long first, int skipped, float mean, float deviation, float[] out) {
    store(Draws.normalFloats(seed, first + i).mul(deviation).add(mean), i, skipped, out);
  }

  private static void store(Float4 values, int block, int skipped, float[] out) {
    if (skipped == 0 && BLOCK * block <= out.length - BLOCK) {
      values.store(out, BLOCK * block);
    } else {
      for (int lane = 0; lane < BLOCK; lane++) {
        int at = BLOCK * block + lane - skipped;
        if (at >= 0 && at < out.length) {
          out[at] =
              lane == 0 ? values.x() : lane == 1 ? values.y() : lane == 2 ? values.z() : values.w();
        }
      }
    }
  }

  @Override
  public Event uniform(
      CommandQueue queue,
      long seed,
      long first,
      double low,
      double high,
      DeviceArray<float[]> out,
      Event... after) {
    float width = (float) high - (float) low;
    Checks.require(
        width > 0 && Float.isFinite(width),
        "low is %s and high is %s, but in float their difference must be positive and finite",
        low,
        high);
    out.discard();
    return launcher
        .on(queue)
        .uniformBlocksAsync(
            blocks(first, out),
            seed,
            first / BLOCK,
            (int) (first % BLOCK),
            (float) low,
            width,
            Math.nextDown((float) high),
            out,
            after);
  }

  @Override
  public Event normal(
      CommandQueue queue,
      long seed,
      long first,
      double mean,
      double deviation,
      DeviceArray<float[]> out,
      Event... after) {
    Checks.require(Float.isFinite((float) mean), "mean is %s, and must be a finite float", mean);
    Checks.require(
        deviation >= 0 && Float.isFinite((float) deviation),
        "deviation is %s, and must be a finite float that is not negative",
        deviation);
    out.discard();
    return launcher
        .on(queue)
        .normalBlocksAsync(
            blocks(first, out),
            seed,
            first / BLOCK,
            (int) (first % BLOCK),
            (float) mean,
            (float) deviation,
            out,
            after);
  }

  private static Range blocks(long first, DeviceArray<?> out) {
    return Range.of((int) ((first % BLOCK + out.length() + BLOCK - 1) / BLOCK));
  }
}
