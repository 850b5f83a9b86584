package dev.kiln.benchmarks.measure;

import java.util.function.Consumer;
import java.util.function.Supplier;

/** One way to do a job. */
@FunctionalInterface
public interface Contender {
  /** Does the job this many times, and returns when the last has finished. */
  void run(int times);

  /** A job that has finished when its call returns. */
  static Contender blocking(Runnable job) {
    return times -> {
      for (int i = 0; i < times; i++) {
        job.run();
      }
    };
  }

  /** A job that is queued without waiting. Only the last of a batch is waited for. */
  static <T> Contender queued(Supplier<T> launch, Consumer<T> await) {
    return times -> {
      T last = launch.get();
      for (int i = 1; i < times; i++) {
        last = launch.get();
      }
      await.accept(last);
    };
  }
}
