package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.Kept;
import dev.kiln.Range;
import dev.kiln.UserEvent;
import dev.kiln.tests.soak.Errand;
import dev.kiln.tests.soak.StepsLauncher;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Timeout;

/** Many threads on the same launchers, arrays and queues. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ThreadsTest {
  private static final int THREADS = 32;
  private static final int ROUNDS = Integer.getInteger("rounds", 8);
  private static final int LENGTH = 4096;
  private static final Range RANGE = Range.of(LENGTH);

  @OnEveryDevice
  void everyErrandWorksBesideTheOthers(Device device) throws InterruptedException {
    Errand[] errands = Errand.values();
    together(
        thread -> {
          for (int i = 0; i < ROUNDS; i++) {
            errands[(thread + i) % errands.length].run(
                device, LENGTH, 100 * thread + i, thread % 3 > 0);
          }
        });
  }

  @OnEveryDevice
  void launchesOnOneArrayAreAtomicToEachOtherAndToCopies(Device device)
      throws InterruptedException {
    try (CommandQueue ordered = device.newQueue();
        CommandQueue unordered = device.newQueue(CommandQueue.Option.OUT_OF_ORDER);
        DeviceArray<int[]> array = device.allocate(int[].class, LENGTH)) {
      List<CommandQueue> queues = List.of(device.queue(), ordered, unordered);
      List<StepsLauncher> launchers = queues.stream().map(new StepsLauncher(device)::on).toList();
      together(
          thread -> {
            for (int i = 0; i < ROUNDS; i++) {
              launchers.get((thread + i) % 3).addAsync(RANGE, 1, array);
              int[] seen = new int[LENGTH];
              queues.get(thread % 3).downloadAsync(array, seen).await();
              assertThat(seen[0]).isGreaterThan(i);
              assertThat(IntStream.of(seen).distinct()).hasSize(1);
            }
          });
      assertThat(array.download()).containsOnly(THREADS * ROUNDS);
    }
  }

  @OnEveryDevice
  void buffersAndArraysMayBeDroppedDuringTheirCopies(Device device) throws InterruptedException {
    together(
        thread -> {
          for (int i = 0; i < ROUNDS; i++) {
            int bytes = Integer.BYTES * LENGTH;
            ByteBuffer source =
                i % 2 == 0
                    ? device.allocatePinned(bytes)
                    : ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
            source.putInt(bytes - Integer.BYTES, thread + i);
            DeviceArray<int[]> array = device.allocate(int[].class, LENGTH);
            device.queue().uploadAsync(source, array);
            device.queue().downloadAsync(array, device.allocatePinned(bytes));
            device.queue().downloadAsync(array, new int[LENGTH]);
            assertThat(array.download()[LENGTH - 1]).isEqualTo(thread + i);
          }
        });
  }

  @OnBothBackEnds
  void aParallelStreamMayLaunch(Device device) {
    var steps = new StepsLauncher(device);
    int[] ones = IntStream.generate(() -> 1).limit(LENGTH).toArray();
    assertThat(IntStream.range(0, 200).parallel().map(n -> steps.sum(Range.of(n), ones)).toArray())
        .isEqualTo(IntStream.range(0, 200).toArray());
  }

  @OnEveryDevice
  void anInterruptEndsNoWaitAndIsKept(Device device) throws InterruptedException {
    try (DeviceArray<int[]> array = device.allocate(int[].class, LENGTH);
        UserEvent gate = device.newUserEvent()) {
      Event held = new StepsLauncher(device).addAsync(RANGE, 1, array, gate);
      List<Runnable> waits =
          List.of(
              held::await,
              () -> held.await(Duration.ofMinutes(1)),
              array::download,
              device.queue()::finish);
      var right = new AtomicInteger();
      List<Thread> threads = new ArrayList<>();
      for (Runnable wait : waits) {
        var thread =
            new Thread(
                () -> {
                  wait.run();
                  right.addAndGet(held.isDone() && Thread.interrupted() ? 1 : 0);
                });
        thread.start();
        while (thread.getState() == Thread.State.RUNNABLE) {
          Thread.sleep(1);
        }
        thread.interrupt();
        threads.add(thread);
      }
      gate.complete();
      for (Thread thread : threads) {
        thread.join();
      }
      assertThat(right).hasValue(waits.size());
    }
    for (Errand errand : Errand.values()) {
      Thread.currentThread().interrupt();
      errand.run(device, LENGTH, 0, true);
      assertThat(Thread.interrupted()).as(errand.name()).isTrue();
    }
  }

  @OnEveryDevice
  void whatIsClosedDuringUseEitherWorksOrIsRefused(Device device) throws InterruptedException {
    for (int round = 0; round < Math.max(1, ROUNDS / 4); round++) {
      CommandQueue queue = device.newQueue();
      DeviceArray<int[]> source =
          device.upload(IntStream.generate(() -> 3).limit(LENGTH).toArray());
      Image2D image = device.newImage(Image2D.Format.GRAY_FLOAT, 8, 8);
      List<Runnable> closers = List.of(queue::close, source::close, image::close);
      var steps = new StepsLauncher(device).on(queue);
      together(
          thread -> {
            for (int i = 0; i < 4; i++) {
              if (i == 2 && thread < 2 * closers.size()) {
                closers.get(thread / 2).run();
              }
              // The memory of a closed array is the next that the pool hands out.
              try (DeviceArray<int[]> total = device.allocate(int[].class, LENGTH)) {
                steps.sumAsync(RANGE, source, total);
                assertThat(total.download()[0]).isEqualTo(3 * LENGTH);
                image.download(new float[64]);
              } catch (IllegalStateException e) {
                assertThat(e).hasMessageContaining("closed");
              }
            }
          });
      Stream.<Runnable>of(queue::barrier, source::download, () -> image.upload(new float[64]))
          .forEach(use -> assertThatThrownBy(use::run).hasMessageContaining("closed"));
      closers.forEach(Runnable::run);
    }
  }

  @OnEveryDevice
  void aLaunchThatIsAcceptedWhileItsScopeClosesKeepsItsResult(Device device)
      throws InterruptedException {
    var steps = new StepsLauncher(device);
    for (int round = 0; round < ROUNDS; round++) {
      int[] values = new int[LENGTH];
      Kept kept = device.keep(values);
      DeviceArray<int[]> view = kept.view(values);
      var accepted = new AtomicInteger();
      together(
          thread -> {
            try {
              for (int i = 0; i < 8; i++) {
                steps.addAsync(RANGE, 1, view);
                if (accepted.incrementAndGet() == 100) {
                  kept.close();
                }
              }
            } catch (IllegalStateException e) {
              assertThat(e).hasMessageContaining("closed");
            }
          });
      assertThat(values).containsOnly(accepted.get());
    }
  }

  @OnBothBackEnds
  void aScopeThatWaitsToCloseHoldsUpNoOther(Device device) throws InterruptedException {
    int[] values = new int[LENGTH];
    Kept kept = device.keep(values);
    var closer = new Thread(kept::close);
    try (UserEvent gate = device.newUserEvent()) {
      new StepsLauncher(device).addAsync(RANGE, 1, kept.view(values), gate);
      closer.start();
      while (closer.getState() == Thread.State.RUNNABLE) {
        Thread.sleep(1);
      }
      device.keep(new int[1]).close();
      gate.complete();
    }
    closer.join();
    assertThat(values).containsOnly(1);
  }

  @AfterAll
  static void kilnsThreadsAreDaemons() {
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("kiln-"))
        .isNotEmpty()
        .allMatch(Thread::isDaemon);
  }

  /** Runs the threads, and forces collections until they end. */
  private static void together(IntConsumer work) throws InterruptedException {
    var start = new Phaser(THREADS);
    var ended = new CountDownLatch(THREADS);
    Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    for (int i = 0; i < THREADS; i++) {
      int number = i;
      var thread =
          new Thread(
              () -> {
                try {
                  start.arriveAndAwaitAdvance();
                  work.accept(number);
                } catch (Throwable thrown) {
                  failures.add(thrown);
                } finally {
                  ended.countDown();
                }
              });
      thread.setDaemon(true);
      thread.start();
    }
    while (!ended.await(50, TimeUnit.MILLISECONDS)) {
      System.gc();
    }
    if (!failures.isEmpty()) {
      throw new AssertionError(failures.size() + " threads failed", failures.peek());
    }
  }
}
