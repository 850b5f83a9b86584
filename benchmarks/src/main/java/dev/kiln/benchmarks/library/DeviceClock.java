package dev.kiln.benchmarks.library;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.benchmarks.measure.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Times a call as {@code vendor.py} does. A kernel keeps the device busy while the host starts the
 * call, whose time runs from the end of that kernel to the end of its own last launch.
 */
final class DeviceClock {
  private static final int WARM_UP = 5;

  /** About two milliseconds on a GPU, which is enough for host code that is not yet compiled. */
  private static final int STEPS = 150_000;

  private DeviceClock() {}

  static Timing time(Stage stage, Supplier<Event> call, int samples) {
    Device device = stage.queue().device();
    var launcher = new DeviceClockLauncher(device).on(stage.queue());
    DeviceArray<int[]> state = stage.upload(new int[] {1});
    List<Double> seconds = new ArrayList<>();
    for (int run = 0; run < WARM_UP + samples; run++) {
      Event busy = launcher.spinAsync(Range.of(1), STEPS, state);
      seconds.add((call.get().times().ended() - busy.times().ended()) * 1e-9);
    }
    return Timing.of(seconds.subList(WARM_UP, seconds.size()));
  }

  @Kernel
  static void spin(@Index int i, int steps, int[] state) {
    int bits = state[i];
    for (int step = 0; step < steps; step++) {
      bits ^= bits << 13;
      bits ^= bits >>> 17;
      bits ^= bits << 5;
    }
    state[i] = bits;
  }
}
