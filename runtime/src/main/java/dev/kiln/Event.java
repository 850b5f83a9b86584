package dev.kiln;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A launch or a copy that has been started. It needs no closing.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface Event {
  /**
   * When work passed each stage, in nanoseconds on its device's clock. Only differences between
   * times of one device mean anything.
   *
   * @param queued when Kiln handed it to the driver
   * @param submitted when the driver handed it to the device
   * @param started when the device began it
   * @param ended when the device finished it
   */
  record Times(long queued, long submitted, long started, long ended) {}

  /**
   * Waits until it is done. If it faulted, or work that it depends on did, this throws the
   * exception that Java would have thrown.
   */
  void await();

  /** Waits like {@link #await()}, but returns false if the time runs out. The work goes on. */
  boolean await(Duration timeout);

  /**
   * A future that completes, or fails, with it. Callbacks never run on a driver's thread, so they
   * may launch and wait. Cancelling the future does not stop the work.
   */
  CompletableFuture<Void> toCompletableFuture();

  /** Whether {@link #await()} would return, or throw, without waiting. */
  boolean isDone();

  /**
   * Waits like {@link #await()}, and gives the four profiling times.
   *
   * @throws IllegalStateException if its queue lacks {@link CommandQueue.Option#PROFILING}
   */
  Times times();

  /**
   * Waits like {@link #await()}, and gives the time that the device spent on it. For a launch that
   * leaves out the copies.
   *
   * @throws IllegalStateException if its queue lacks {@link CommandQueue.Option#PROFILING}
   */
  default Duration deviceTime() {
    Times times = times();
    return Duration.ofNanos(times.ended() - times.started());
  }

  /**
   * The variant of the kernel that ran, such as {@code proved} or {@code checked}; on JTP, {@code
   * java}. It is empty for a copy or an empty range. The names are for people and tests, and may
   * change between versions.
   */
  Optional<String> variant();
}
