package dev.kiln.runtime.backend;

import java.lang.ref.Cleaner;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * Makes the collector look for native objects that were dropped without being closed. It sees only
 * their small Java halves, so by itself it may not run before the machine is out of memory.
 */
public final class Garbage {
  /** Below this weight, garbage is left to the collector's own pace. */
  private static final long FLOOR = 1L << 30;

  /** What any object costs a driver, so that many small ones count too. */
  private static final long LEAST_WEIGHT = 64 << 10;

  /** How often an allocation is tried again, each time after {@link #reclaim}. */
  public static final int RETRIES = 5;

  private static final Set<Thread> CLEANING = ConcurrentHashMap.newKeySet();
  private static long weight;

  /** Twice what survived the last collection, so a program that closes everything causes few. */
  private static long limit = FLOOR;

  private Garbage() {}

  static Cleaner newCleaner() {
    ThreadFactory threads = Daemons.named("kiln-cleaner");
    return Cleaner.create(
        work -> {
          Thread thread = threads.newThread(work);
          CLEANING.add(thread);
          return thread;
        });
  }

  /** Counts a native object of about that many bytes. */
  public static void add(long bytes) {
    boolean due;
    synchronized (Garbage.class) {
      long before = weight;
      weight += Math.max(LEAST_WEIGHT, bytes);
      due = weight > limit && before > FLOOR / 2;
      limit = due ? 2 * weight : limit;
    }
    if (due) {
      System.gc();
    }
  }

  /** Takes back an {@link #add}. */
  public static synchronized void remove(long bytes) {
    weight -= Math.max(LEAST_WEIGHT, bytes);
    if (CLEANING.contains(Thread.currentThread())) {
      limit = Math.min(limit, Math.max(FLOOR, 2 * weight));
    }
  }

  /** Counts a native object until its owner is unreachable or it is cleaned, and then frees it. */
  public static Cleaner.Cleanable track(Object owner, long bytes, Runnable free) {
    Cleaner.Cleanable now =
        Settings.CLEANER.register(
            owner,
            () -> {
              remove(bytes);
              free.run();
            });
    add(bytes);
    return now;
  }

  /** Collects at the first attempt, which is 0, and gives the cleaner ever longer at each. */
  public static void reclaim(int attempt) {
    if (attempt == 0) {
      System.gc();
    }
    Daemons.holdsWithin(TimeUnit.MILLISECONDS.toNanos(1L << (2 * attempt)), () -> false);
  }
}
