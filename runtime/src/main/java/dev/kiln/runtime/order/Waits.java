package dev.kiln.runtime.order;

import dev.kiln.Event;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The waits that OpenCL lacks. Both poll: a driver's wait cannot time out and may spin, and its
 * callbacks are slow and come on its own threads.
 */
final class Waits {
  private static final long FIRST_PAUSE = TimeUnit.MICROSECONDS.toNanos(20);
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);

  /** Unbounded, because a callback may wait for another. */
  private static final Executor CALLBACKS = Executors.newCachedThreadPool(Waits::newThread);

  private static final ScheduledExecutorService POLLS =
      Executors.newSingleThreadScheduledExecutor(Waits::newThread);

  private Waits() {}

  /** Whether the event is done within the time. */
  static boolean isDoneWithin(Event event, Duration timeout) {
    long start = System.nanoTime();
    long limit = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    boolean interrupted = false;
    try {
      for (long pause = FIRST_PAUSE; !event.isDone(); pause = longer(pause)) {
        long left = limit - (System.nanoTime() - start);
        if (left <= 0) {
          return false;
        }
        LockSupport.parkNanos(Math.min(pause, left));
        interrupted |= Thread.interrupted();
      }
      return true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  static CompletableFuture<Void> future(Event event) {
    var future = new CompletableFuture<Void>();
    poll(event, future, FIRST_PAUSE);
    return future;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The poll catches everything.
  private static void poll(Event event, CompletableFuture<Void> future, long pause) {
    try {
      if (event.isDone()) {
        CALLBACKS.execute(() -> complete(event, future));
      } else if (!future.isDone()) {
        POLLS.schedule(() -> poll(event, future, longer(pause)), pause, TimeUnit.NANOSECONDS);
      }
    } catch (Throwable thrown) {
      future.completeExceptionally(thrown);
    }
  }

  private static void complete(Event event, CompletableFuture<Void> future) {
    // A cancelled future must not swallow the fault.
    if (!future.isDone()) {
      try {
        event.await();
        future.complete(null);
      } catch (Throwable thrown) {
        future.completeExceptionally(thrown);
      }
    }
  }

  private static long longer(long pause) {
    return Math.min(2 * pause, LONGEST_PAUSE);
  }

  private static Thread newThread(Runnable work) {
    var thread = new Thread(work, "kiln-events");
    thread.setDaemon(true);
    return thread;
  }
}
