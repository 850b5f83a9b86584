package dev.kiln.runtime.jtp;

import dev.kiln.Range;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.layout.PrivateAccess;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel with barriers: each item of a group gets a thread, and these go through the groups
 * together. It is slow, but it runs the user's own method, so a debugger can stop in it.
 */
final class ThreadPerItem {
  private static final Executor THREADS =
      Executors.newCachedThreadPool(Daemons.named("kiln-work-item"));

  private final Launch.Body body;
  private final Range range;
  private final int subgroup;
  private final Object[] arguments;
  private final Map<Integer, Object> locals = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /** Serves the kernel's barriers, and keeps an item out of the next group's local memory. */
  private final Phaser barrier;

  /**
   * One for each subgroup. An item leaves it between groups, so that no lane waits for one that has
   * ended.
   */
  private final List<Phaser> laneBarriers;

  /** Items take turns between barriers, because the method's plain updates would collide. */
  private final ReentrantLock turn = new ReentrantLock();

  ThreadPerItem(Launch launch, Object[] arguments) {
    body = launch.body();
    range = launch.range();
    subgroup = launch.kernel().subgroup();
    this.arguments = arguments;
    barrier = new Phaser(Item.groupSize(range));
    laneBarriers =
        Stream.<Phaser>generate(
                () ->
                    new Phaser(subgroup) {
                      @Override
                      protected boolean onAdvance(int phase, int parties) {
                        return false;
                      }
                    })
            .limit(Item.groupSize(range) / subgroup)
            .toList();
  }

  void run() {
    var running = new Phaser(1);
    for (int i = 0; i < Item.groupSize(range) && failure.get() == null; i++) {
      int local = i;
      running.register();
      try {
        THREADS.execute(() -> runItem(local, running));
      } catch (OutOfMemoryError noMoreThreads) {
        fail(noMoreThreads);
        running.arriveAndDeregister();
      }
    }
    running.arriveAndAwaitAdvance();
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw PrivateAccess.rethrow(thrown);
    }
  }

  private void runItem(int local, Phaser running) {
    turn.lock();
    try {
      Phaser lanes = laneBarriers.get(local / subgroup);
      var item = new Item(range, subgroup, locals, () -> await(barrier), () -> await(lanes));
      long groups = range.count() / Item.groupSize(range);
      for (long group = 0; group < groups; group++) {
        if (group > 0) {
          await(barrier);
          item.dropLocalMemory();
          lanes.register();
          await(barrier);
        }
        item.enterGroup(group);
        body.loop().run(body.receiver(), arguments, item.spanOfGroup(local, 1));
        lanes.arriveAndDeregister();
      }
      barrier.arriveAndDeregister();
    } catch (Throwable thrown) {
      fail(thrown);
    } finally {
      turn.unlock();
      running.arriveAndDeregister();
    }
  }

  /** The failure is stored first, so the cancellations that it causes never take its place. */
  private void fail(Throwable thrown) {
    failure.compareAndSet(null, thrown);
    barrier.forceTermination();
    laneBarriers.forEach(Phaser::forceTermination);
  }

  private void await(Phaser others) {
    turn.unlock();
    int phase = others.arriveAndAwaitAdvance();
    turn.lock();
    if (phase < 0) {
      throw new CancellationException();
    }
  }
}
