package dev.kiln.benchmarks.suites;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.benchmarks.jobs.Uploads;
import dev.kiln.benchmarks.measure.Data;
import java.util.Arrays;

/** Adds a blurred image to another, into a third or in place. */
final class AddedBlur {
  private static final int SIDE = 64;

  private final Device device;
  private final DeviceArray<float[]> in;
  private final DeviceArray<float[]> base;
  private final DeviceArray<float[]> out;

  AddedBlur(Uploads uploads, boolean inPlace) {
    device = uploads.device();
    in = uploads.of(Data.floats(SIDE * SIDE, 1));
    base = uploads.of(Data.floats(SIDE * SIDE, 2));
    out = inPlace ? base : uploads.of(new float[SIDE * SIDE]);
  }

  @Kernel
  static void add(@Index int x, @Index int y, int w, int h, float[] in, float[] base, float[] out) {
    float sum = 0;
    for (int j = -2; j <= 2; j++) {
      for (int i = -2; i <= 2; i++) {
        sum += in[Math.min(Math.max(y + j, 0), h - 1) * w + Math.min(Math.max(x + i, 0), w - 1)];
      }
    }
    out[y * w + x] = base[y * w + x] + sum / 25;
  }

  Event start() {
    return new AddedBlurLauncher(device).addAsync(Range.of(SIDE, SIDE), SIDE, SIDE, in, base, out);
  }

  void check() {
    float[] image = in.download();
    float[] expected = Data.floats(SIDE * SIDE, 2);
    for (int i = 0; i < expected.length; i++) {
      add(i % SIDE, i / SIDE, SIDE, SIDE, image, expected, expected);
    }
    if (!Arrays.equals(out.download(), expected)) {
      throw new IllegalStateException("Kiln's blur differs from Java's");
    }
  }
}
