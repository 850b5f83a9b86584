package dev.kiln.runtime.backend;

import dev.kiln.runtime.layout.PrivateAccess;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A pass over numbered blocks, with threads that help. A pinned chunk takes about as long as waking
 * a thread, so a helper spins for a moment in case another follows. The caller may drive the bus
 * meanwhile. Then it works too, and waits only for blocks that a helper has begun.
 */
public final class CopyThreads {
  /** A shorter copy is over before a helper could wake. */
  private static final int LEAST_SHARED = 256 << 10;

  /** Helpers spin, so on a large machine they leave a core to the driver and the JVM. */
  private static final int MOST_THREADS =
      Workers.CORES > 4 ? Math.min(15, Workers.CORES - 1) : Workers.CORES;

  /** Longer than the largest chunk is on the bus. */
  private static final long LINGER_NANOS = 300_000;

  private static final int SPINS = 1000;
  private static final Executor THREADS = Executors.newCachedThreadPool(Daemons.named("kiln-copy"));

  /** The helpers that are awake or being woken. */
  private static final AtomicInteger HELPERS = new AtomicInteger();

  /** The copies that have blocks left to begin, oldest first. */
  private static final Queue<CopyThreads> COPIES = new ConcurrentLinkedQueue<>();

  /** The same for passes that do not feed the bus. They get the help that no copy wants. */
  private static final Queue<CopyThreads> SPARE = new ConcurrentLinkedQueue<>();

  /** Where helpers find it, if it wants any. */
  private final @Nullable Queue<CopyThreads> offers;

  private final int count;
  private final IntConsumer block;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicInteger unfinished;
  private volatile @Nullable Throwable failure;

  private CopyThreads(@Nullable Queue<CopyThreads> offers, int count, IntConsumer block) {
    this.offers = offers;
    this.count = count;
    this.block = block;
    unfinished = new AtomicInteger(count);
  }

  /** How many threads should share a pass over that many bytes. Checksums make it longer. */
  public static int threadsFor(long bytes, boolean checksums) {
    return bytes < (checksums ? LEAST_SHARED / 2 : LEAST_SHARED) ? 1 : MOST_THREADS;
  }

  /** Starts to copy blocks 0 up to {@code count}. The caller must finish that. */
  public static CopyThreads start(int count, int threads, IntConsumer block) {
    return start(COPIES, count, threads, block);
  }

  /** Does as {@link #start} does, but helpers join in only while no copy has work for them. */
  public static CopyThreads startBetweenCopies(int count, int threads, IntConsumer block) {
    return start(SPARE, count, threads, block);
  }

  private static CopyThreads start(
      Queue<CopyThreads> offers, int count, int threads, IntConsumer block) {
    boolean shared = threads > 1 && count > 0;
    var pass = new CopyThreads(shared ? offers : null, count, block);
    if (shared) {
      offers.add(pass);
      recruit(Math.min(threads, count) - 1);
    }
    return pass;
  }

  /** Does the blocks that are left. If any has thrown, so does this, once all are over. */
  public void finish() {
    drain();
    Throwable thrown = failure;
    if (thrown != null) {
      throw PrivateAccess.rethrow(thrown);
    }
  }

  /** Like {@link #finish}, for a caller that has an exception of its own. */
  public void drain() {
    work(count);
    for (int spins = SPINS; unfinished.get() > 0; spins = Math.max(0, spins - 1)) {
      pause(spins);
    }
  }

  private boolean work(int most) {
    int done = 0;
    for (int i; done < most && next.get() < count && (i = next.getAndIncrement()) < count; done++) {
      if (i == count - 1 && offers != null) {
        offers.remove(this);
      }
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
        CopyThreads crew = COPIES.peek();
        CopyThreads spare = SPARE.peek();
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
