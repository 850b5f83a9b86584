package dev.kiln.runtime.backend;

import dev.kiln.runtime.layout.PrivateAccess;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered tasks on the calling thread and on daemon helpers. The caller waits only for tasks
 * that a helper has begun, so a busy pool can slow it but never block it.
 */
public final class Workers {
  public static final int CORES = Runtime.getRuntime().availableProcessors();

  /** The last tasks usually end sooner than a parked thread wakes. */
  private static final int SPINS = 1000;

  private static final ForkJoinPool POOL =
      new ForkJoinPool(Math.max(1, CORES - 1), Workers::newThread, null, true);

  private final int count;
  private final IntConsumer task;
  private final Thread caller = Thread.currentThread();
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicInteger unfinished;
  private final AtomicInteger helpersWanted;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  private Workers(int count, int threads, IntConsumer task) {
    this.count = count;
    this.task = task;
    unfinished = new AtomicInteger(count);
    helpersWanted = new AtomicInteger(Math.min(count, threads) - 1);
  }

  /** Runs tasks 0 up to {@code count}. If one throws, so does this, and no more are begun. */
  public static void run(int count, int threads, IntConsumer task) {
    var batch = new Workers(count, threads, task);
    batch.work();
    batch.await();
    Throwable thrown = batch.failure.get();
    if (thrown != null) {
      throw PrivateAccess.rethrow(thrown);
    }
  }

  private void work() {
    // Each thread wakes two more, so that none pays for waking them all.
    for (int i = 0; i < 2 && next.get() < count && helpersWanted.getAndDecrement() > 0; i++) {
      POOL.execute(this::work);
    }
    int done = 0;
    for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
      try {
        if (failure.get() == null) {
          task.accept(i);
        }
      } catch (Throwable thrown) {
        failure.compareAndSet(null, thrown);
      }
      done++;
    }
    if (done > 0 && unfinished.addAndGet(-done) == 0 && !caller.equals(Thread.currentThread())) {
      LockSupport.unpark(caller);
    }
  }

  private void await() {
    for (int i = 0; i < SPINS && unfinished.get() > 0; i++) {
      Thread.onSpinWait();
    }
    boolean interrupted = false;
    while (unfinished.get() > 0) {
      LockSupport.park(this);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      caller.interrupt();
    }
  }

  private static ForkJoinWorkerThread newThread(ForkJoinPool pool) {
    // A worker inherits the group and the thread-local values of its maker, so Kiln's must make it.
    ForkJoinWorkerThread thread =
        Daemons.onLargeStack(() -> ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool));
    thread.setName("kiln-worker-" + thread.getPoolIndex());
    return thread;
  }
}
