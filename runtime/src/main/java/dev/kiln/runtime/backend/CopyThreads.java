package dev.kiln.runtime.backend;

import dev.kiln.runtime.layout.PrivateAccess;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Threads that help to fill and empty pinned chunks. A chunk takes about as long as waking a
 * thread, so a helper spins for a moment in case another follows. The caller works too, and waits
 * only for blocks that a helper has begun.
 */
public final class CopyThreads {
  /** A shorter copy is over before a helper could wake. */
  private static final int LEAST_SHARED = 512 << 10;

  /** Helpers spin, so on a large machine they leave a core to the driver and the JVM. */
  private static final int MOST_THREADS =
      Workers.CORES > 4 ? Math.min(15, Workers.CORES - 1) : Workers.CORES;

  /** Longer than the largest chunk is on the bus. */
  private static final long LINGER_NANOS = 300_000;

  private static final int SPINS = 1000;
  private static final Executor THREADS = Executors.newCachedThreadPool(Daemons.named("kiln-copy"));

  /** The helpers that are awake or being woken. */
  private static final AtomicInteger HELPERS = new AtomicInteger();

  /** Of copies that run at once, the latest gets the help. */
  private static final AtomicReference<@Nullable CopyThreads> LATEST = new AtomicReference<>();

  /** A pass that does not feed the bus. It gets the help that no copy wants. */
  private static final AtomicReference<@Nullable CopyThreads> SPARE = new AtomicReference<>();

  private final int count;
  private final IntConsumer block;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicInteger unfinished;
  private volatile @Nullable Throwable failure;

  private CopyThreads(int count, IntConsumer block) {
    this.count = count;
    this.block = block;
    unfinished = new AtomicInteger(count);
  }

  /** How many threads should share a pass over that many bytes. Checksums make it longer. */
  public static int threadsFor(long bytes, boolean checksums) {
    return bytes < (checksums ? LEAST_SHARED / 4 : LEAST_SHARED) ? 1 : MOST_THREADS;
  }

  /** Copies blocks 0 up to {@code count}. If one throws, so does this, once all are over. */
  public static void run(int count, int threads, IntConsumer block) {
    run(LATEST, count, threads, block);
  }

  /** Does as {@link #run} does, but helpers join in only while no copy has work for them. */
  public static void runBetweenCopies(int count, int threads, IntConsumer block) {
    run(SPARE, count, threads, block);
  }

  /** Starts work on another thread. */
  public static <T> CompletableFuture<T> aside(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, THREADS);
  }

  private static void run(
      AtomicReference<@Nullable CopyThreads> offer, int count, int threads, IntConsumer block) {
    var crew = new CopyThreads(count, block);
    offer.set(crew);
    try {
      recruit(threads - 1);
      crew.work(count);
    } finally {
      offer.compareAndSet(crew, null);
    }
    for (int spins = SPINS; crew.unfinished.get() > 0; spins = Math.max(0, spins - 1)) {
      pause(spins);
    }
    Throwable thrown = crew.failure;
    if (thrown != null) {
      throw PrivateAccess.rethrow(thrown);
    }
  }

  private boolean work(int most) {
    int done = 0;
    for (int i; done < most && next.get() < count && (i = next.getAndIncrement()) < count; done++) {
      try {
        block.accept(i);
      } catch (Throwable thrown) {
        failure = thrown;
      }
    }
    if (done > 0) {
      unfinished.addAndGet(-done);
    }
    return done > 0;
  }

  /** Wakes one helper, which wakes two more, so that no thread pays for waking them all. */
  private static void recruit(int wanted) {
    int awake = HELPERS.get();
    while (awake < wanted && !HELPERS.compareAndSet(awake, awake + 1)) {
      awake = HELPERS.get();
    }
    if (awake < wanted) {
      try {
        THREADS.execute(() -> help(wanted));
      } catch (OutOfMemoryError noThread) {
        HELPERS.decrementAndGet(); // The copy needs no help to finish.
      }
    }
  }

  private static void help(int wanted) {
    try {
      recruit(wanted);
      recruit(wanted);
      long idleSince = System.nanoTime();
      while (System.nanoTime() - idleSince < LINGER_NANOS) {
        CopyThreads crew = LATEST.get();
        CopyThreads spare = SPARE.get();
        if ((crew != null && crew.work(crew.count)) || (spare != null && spare.work(1))) {
          idleSince = System.nanoTime();
        }
        Thread.onSpinWait();
      }
    } finally {
      HELPERS.decrementAndGet();
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // The helper that is awaited may need this core.
  private static void pause(int spinsLeft) {
    if (spinsLeft > 0) {
      Thread.onSpinWait();
    } else {
      Thread.yield();
    }
  }
}
