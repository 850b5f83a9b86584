package dev.kiln.benchmarks.library;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.benchmarks.measure.Check;
import dev.kiln.kernels.RandomFill;
import dev.kiln.math.Philox;
import java.util.List;
import java.util.function.Supplier;

/** Random fills of floats. */
final class RandomJobs {
  private static final long SEED = 1;

  private RandomJobs() {}

  static Supplier<Event> uniform(Stage stage, List<Integer> sizes) {
    RandomFill<float[]> random = stage.open(RandomFill::ofFloat).on(stage.queue());
    DeviceArray<float[]> output = stage.zeros(float[].class, sizes.get(0));
    return stage.checked(
        () -> random.uniformAsync(SEED, 0, 0, 1, output),
        output,
        out -> Check.EXACT.sample("uniform", out, i -> Philox.uniform(SEED, 0, i / 4).get(i % 4)));
  }

  static Supplier<Event> normal(Stage stage, List<Integer> sizes) {
    RandomFill<float[]> random = stage.open(RandomFill::ofFloat).on(stage.queue());
    DeviceArray<float[]> output = stage.zeros(float[].class, sizes.get(0));
    return stage.checked(
        () -> random.normalAsync(SEED, 0, 0, 1, output),
        output,
        out -> Check.EXACT.sample("normal", out, i -> Philox.normal(SEED, 0, i / 4).get(i % 4)));
  }
}
