package dev.kiln.tests.differential;

import dev.kiln.Range;
import dev.kiln.Subgroup;
import dev.kiln.WorkItem;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;

/**
 * The items of one group, each on a thread, taking turns from barrier to barrier. After a fault the
 * others get as far as the next barrier, since any of them could have faulted first.
 */
final class PlainGroup {
  /** Unwinds an item whose group has faulted. */
  static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1;

    Abandoned() {
      super(null, null, false, false);
    }
  }

  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            var thread = new Thread(task, "plain work-item");
            thread.setDaemon(true);
            return thread;
          });

  private final Range range;
  private final int[] group;
  private final int width;
  private final int[] shuffled;
  private final Semaphore finished = new Semaphore(0);

  // Only the item whose turn it is touches these.
  private final Queue<Item> ready = new ArrayDeque<>();
  private final Queue<Item> waiting = new ArrayDeque<>();
  private final Queue<Item> waitingLanes = new ArrayDeque<>();
  private boolean faulted;
  private boolean abandoned;

  PlainGroup(Range range, int[] group, List<int[]> members, int subgroup) {
    shuffled = new int[members.size()];
    width = subgroup > 0 ? subgroup : Math.min(32, Integer.lowestOneBit(members.size()));
    this.range = range;
    this.group = group;
    members.forEach(place -> ready.add(new Item(place)));
  }

  /** Runs the kernel, which answers whether it ended without a fault, once for each item. */
  void run(Predicate<WorkItem> kernel) {
    for (Item item : ready) {
      THREADS.execute(
          () -> {
            item.turn.acquireUninterruptibly();
            try {
              if (!kernel.test(item)) {
                faulted = true;
              }
            } finally {
              passTheTurn();
            }
          });
    }
    passTheTurn();
    finished.acquireUninterruptibly();
  }

  private void passTheTurn() {
    if (ready.isEmpty()) {
      abandoned = faulted;
      // The group's barrier opens only when no subgroup can go on alone.
      Queue<Item> next = waitingLanes.isEmpty() ? waiting : waitingLanes;
      ready.addAll(next);
      next.clear();
    }
    Item next = ready.poll();
    (next == null ? finished : next.turn).release();
  }

  private record Lanes(Item item, int size, int count) implements Subgroup {
    @Override
    public int lane() {
      return item.number() - id() * size;
    }

    @Override
    public int id() {
      return item.number() / size;
    }

    @Override
    public void barrier() {
      item.awaitLanes();
    }

    @Override
    public int shuffle(int value, int from) {
      return item.exchange(value, id() * size + (from & (size - 1)), item::awaitLanes);
    }

    @Override
    public int ballot(boolean vote) {
      int bits = 0;
      for (int lane = 0; lane < size; lane++) {
        bits |= shuffle(vote ? 1 : 0, lane) << lane;
      }
      return bits;
    }
  }

  private final class Item implements WorkItem {
    final Semaphore turn = new Semaphore(0);
    private final int[] place;

    Item(int[] place) {
      this.place = place;
    }

    @Override
    public int globalId(int dimension) {
      return range.offset(dimension)
          + groupId(dimension) * localSize(dimension)
          + localId(dimension);
    }

    @Override
    public int localId(int dimension) {
      return place[dimension];
    }

    @Override
    public int groupId(int dimension) {
      return group[dimension];
    }

    @Override
    public int globalSize(int dimension) {
      return range.size(dimension);
    }

    @Override
    public int localSize(int dimension) {
      return range.group(dimension);
    }

    @Override
    public int groupCount(int dimension) {
      return globalSize(dimension) / localSize(dimension);
    }

    int number() {
      return place[0] + range.group(0) * (place[1] + range.group(1) * place[2]);
    }

    @Override
    public Subgroup subgroup() {
      return new Lanes(this, width, shuffled.length / width);
    }

    @Override
    public int shuffle(int value, int from) {
      return exchange(value, Math.floorMod(from, shuffled.length), this::barrier);
    }

    int exchange(int value, int from, Runnable barrier) {
      shuffled[number()] = value;
      barrier.run();
      int result = shuffled[from];
      barrier.run();
      return result;
    }

    @Override
    public void barrier() {
      await(waiting);
    }

    void awaitLanes() {
      await(waitingLanes);
    }

    private void await(Queue<Item> queue) {
      queue.add(this);
      passTheTurn();
      turn.acquireUninterruptibly();
      if (abandoned) {
        throw new Abandoned();
      }
    }
  }
}
