package dev.kiln.runtime.order;

import dev.kiln.Event;
import dev.kiln.runtime.backend.Daemons;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The waits that OpenCL lacks. Both poll: a driver's wait cannot time out and may spin, and its
 * callbacks are slow and come on its own threads.
 */
public final class Waits {

  /** Unbounded, because a callback may wait for another. */
  private static final Executor CALLBACKS =
      Executors.newCachedThreadPool(Daemons.named("kiln-events"));

  private static final ScheduledExecutorService POLLS =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("kiln-events"));

  private Waits() {}

  /** Whether the event is done within the time. */
  static boolean isDoneWithin(Event event, Duration timeout) {
    long nanos = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    return Daemons.holdsWithin(nanos, event::isDone);
  }

  static CompletableFuture<Void> future(Operation event) {
    var future = new CompletableFuture<Void>();
    // An exception or a callback may need the class, which no other thread can use yet.
    if (!event.isGated() && !Daemons.initialising().isEmpty()) {
      complete(event, future);
    } else {
      poll(event, future, Daemons.pauseAfter(0));
    }
    return future;
  }

  /** Runs a short task after a time. */
  @SuppressWarnings("FutureReturnValueIgnored") // Polls leave their failures in the events.
  public static void later(long nanos, Runnable poll) {
    POLLS.schedule(poll, nanos, TimeUnit.NANOSECONDS);
  }

  private static void poll(Event event, CompletableFuture<Void> future, long pause) {
    try {
      if (event.isDone()) {
        CALLBACKS.execute(() -> complete(event, future));
      } else if (!future.isDone()) {
        later(pause, () -> poll(event, future, Daemons.pauseAfter(pause)));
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
}
