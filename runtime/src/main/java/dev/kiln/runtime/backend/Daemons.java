package dev.kiln.runtime.backend;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Kiln's own threads, and the way in which it waits for what cannot wake a thread. */
public final class Daemons {
  private static final long FIRST_PAUSE = TimeUnit.MICROSECONDS.toNanos(20);
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);

  private Daemons() {}

  /**
   * Makes threads that never keep the JVM alive. They outlive the request that happened to start
   * them, so they take neither its class loader nor its thread-local values.
   */
  public static ThreadFactory named(String name) {
    return work -> {
      var thread = new Thread(null, work, name, 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(Daemons.class.getClassLoader());
      return thread;
    };
  }

  /** Polls until a condition holds or the time is up, and says which. It keeps an interrupt. */
  public static boolean holdsWithin(long nanos, BooleanSupplier condition) {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      for (long pause = pauseAfter(0); !condition.getAsBoolean(); pause = pauseAfter(pause)) {
        long left = nanos - (System.nanoTime() - start);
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

  /** The nanoseconds until the next poll, given those before the last one, or 0. */
  public static long pauseAfter(long pause) {
    return Math.min(Math.max(FIRST_PAUSE, 2 * pause), LONGEST_PAUSE);
  }
}
