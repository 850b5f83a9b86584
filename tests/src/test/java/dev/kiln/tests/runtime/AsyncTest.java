package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class AsyncTest {
  private static final Range TWO = Range.of(2);

  @OnEveryDevice
  void randomWorkOnSlicesAndQueuesRunsAsIfInOrder(Device device) {
    var random = new Random(4);
    int half = 20_000;
    int[] model = random.ints(2L * half).toArray();
    try (CommandQueue second = device.newQueue();
        CommandQueue third = device.newQueue();
        var all = device.upload(model)) {
      List<CommandQueue> queues = List.of(device.queue(), second, third);
      for (int step = 0; step < 1500; step++) {
        int length = random.nextInt(half);
        int side = random.nextInt(2) * half;
        int from = side + random.nextInt(half - length);
        int to = half - side + random.nextInt(half - length);
        for (int i = 0; i < length; i++) {
          model[to + i] = model[from + i] + step;
        }
        new BasicLauncher(device)
            .on(queues.get(random.nextInt(3)))
            .addAsync(Range.of(length), step, all.slice(from, length), all.slice(to, length));
        if (step % 300 == 0) {
          assertThat(all.slice(to, length).download())
              .isEqualTo(Arrays.copyOfRange(model, to, to + length));
        }
      }
      assertThat(all.download()).isEqualTo(model);
    }
  }

  @OnEveryDevice
  void threadsShareALauncherAndAnArray(Device device) throws Exception {
    var basic = new BasicLauncher(device);
    var threads = Executors.newFixedThreadPool(8);
    try (var shared = device.allocate(int[].class, 300)) {
      Callable<int[]> work =
          () -> {
            int[] own = new int[300];
            for (int i = 0; i < 100; i++) {
              basic.addAsync(Range.of(300), 1, shared, shared);
              basic.add(Range.of(300), 1, own, own);
              assertThat(IntStream.of(shared.download()).distinct()).hasSize(1);
            }
            return own;
          };
      for (var result : threads.invokeAll(Collections.nCopies(8, work))) {
        assertThat(result.get()).containsOnly(100);
      }
      assertThat(shared.download()).containsOnly(800);
    } finally {
      threads.shutdown();
    }
  }

  @OnEveryDevice
  void aFaultSpoilsWhatWasComputedFromItUntilThatIsOverwritten(Device device) {
    var basic = new BasicLauncher(device);
    try (var bad = device.upload(new int[] {0, 7});
        var all = device.upload(new int[] {1, 2, 3, 4, 5, 6})) {
      DeviceArray<int[]> sound = all.slice(0, 2);
      DeviceArray<int[]> written = all.slice(2, 2);
      DeviceArray<int[]> derived = all.slice(4, 2);
      Event faulty = basic.gatherAsync(TWO, bad, sound, written);
      Event last = basic.addAsync(TWO, 1, written, derived);
      for (int i = 0; i < 5000; i++) {
        last = basic.addAsync(TWO, 1, derived, derived);
      }
      assertFaults(last::await);
      assertFaults(faulty::await);
      assertFaults(derived::download);
      assertFaults(basic.addAsync(Range.of(0), 1, sound, sound, faulty)::await);
      assertThat(sound.download()).containsExactly(1, 2);
      written.slice(0, 1).upload(new int[] {8});
      assertThat(written.slice(0, 1).download()).containsExactly(8);
      assertFaults(written::download);
      written.upload(new int[] {8, 9});
      basic.addAsync(TWO, 1, written, derived);
      assertThat(all.download()).containsExactly(1, 2, 8, 9, 9, 10);
    }
  }

  @OnEveryDevice
  void aFaultThatNobodyAwaitedIsThrownOnceByFinishOrClose(Device device) {
    try (CommandQueue queue = device.newQueue();
        var bad = device.upload(new int[] {0, 7})) {
      var basic = new BasicLauncher(device).on(queue);
      var out = device.allocate(int[].class, 2);
      basic.gatherAsync(TWO, bad, bad, out);
      assertFaults(queue::finish);
      queue.finish();
      out.upload(new int[2]);
      basic.gatherAsync(TWO, bad, bad, out);
      assertFaults(out::close);
    }
  }

  @Test
  void inALongChainEachFaultBelongsToItsOwnLaunch() {
    Device device = TestDevices.openCl();
    var basic = new BasicLauncher(device);
    try (var at = device.upload(new int[] {0, 1, 0, 7});
        var out = device.allocate(int[].class, 600)) {
      for (int round = 0; round < 3; round++) {
        var events = new ArrayList<Event>();
        out.fill(0);
        for (int i = 0; i < 300; i++) {
          int from = i % 131 == 60 + round ? 2 : 0;
          events.add(basic.gatherAsync(TWO, at.slice(from, 2), at, out.slice(2 * i, 2)));
        }
        events.get(round * 149).await();
        for (int i = 0; i < 300; i++) {
          if (i % 131 == 60 + round) {
            assertFaults(events.get(i)::await);
          } else {
            events.get(i).await();
          }
        }
      }
    }
  }

  @OnEveryDevice
  void anArrayMayBeClosedWhileALaunchUsesIt(Device device) {
    try (var out = device.allocate(int[].class, 100_000)) {
      for (int i = 0; i < 20; i++) {
        try (var in = device.upload(IntStream.range(0, 100_000).map(unused -> 5).toArray())) {
          new BasicLauncher(device).addAsync(Range.of(100_000), 1, in, out);
        }
        device.upload(new int[100_000]).close();
      }
      assertThat(out.download()).containsOnly(6);
    }
  }

  @OnEveryDevice
  void onlyAProfilingQueueHasDeviceTimes(Device device) {
    var basic = new BasicLauncher(device);
    CommandQueue queue = device.newQueue(CommandQueue.Option.PROFILING);
    basic.on(queue).sum(Range.of(1000), new float[1000]);
    assertThat(device.lastLaunch().orElseThrow().deviceTime()).isPositive();
    queue.close();
    assertThatIllegalStateException().isThrownBy(() -> basic.on(queue).sum(TWO, new float[2]));
    basic.sum(TWO, new float[2]);
    assertThatIllegalStateException().isThrownBy(device.lastLaunch().orElseThrow()::deviceTime);
  }

  @OnEveryDevice
  void futuresAndTimedWaitsCarryResultsAndFaults(Device device) {
    var basic = new BasicLauncher(device);
    try (var bad = device.upload(new int[] {0, 7});
        var out = device.allocate(int[].class, 2)) {
      var result =
          basic.addAsync(TWO, 1, bad, out).toCompletableFuture().thenApply(v -> out.download());
      assertThat(result.join()).containsExactly(1, 8);
      assertThat(basic.addAsync(TWO, 1, bad, out).await(Duration.ofMinutes(1))).isTrue();
      Event faulty = basic.gatherAsync(TWO, bad, bad, out);
      assertThatThrownBy(faulty.toCompletableFuture()::join)
          .hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
      assertFaults(() -> faulty.await(Duration.ZERO));
    }
  }

  @Test
  void aRangeIsSplitAcrossDevicesAndThePartsAreCopiedTogether() {
    List<Device> devices = TestDevices.all();
    List<Range> parts = Range.of(1000).split(devices.size());
    int[] values = IntStream.range(0, 1000).toArray();
    Device home = devices.get(0);
    try (var all = home.allocate(int[].class, 1000)) {
      for (int i = 0; i < parts.size(); i++) {
        Range part = parts.get(i);
        try (var array = devices.get(i).upload(values)) {
          new BasicLauncher(devices.get(i)).addAsync(part, 1, array, array);
          int from = part.offset(0);
          home.queue().copyAsync(array.slice(from, part.size(0)), all.slice(from, part.size(0)));
        }
      }
      assertThat(all.download()).isEqualTo(IntStream.rangeClosed(1, 1000).toArray());
    }
  }

  @OnEveryDevice
  void copiesKeepTheShapeAndRefuseOverlap(Device device) {
    CommandQueue queue = device.queue();
    try (var rows = device.upload(new int[][] {{1, 2}, {}, {3, 4}, {}})) {
      queue.copyAsync(rows.slice(2, 2), rows.slice(0, 2));
      assertThat(rows.download()).isDeepEqualTo(new int[][] {{3, 4}, {}, {3, 4}, {}});
      assertThatIllegalArgumentException().isThrownBy(() -> queue.copyAsync(rows, rows));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> queue.copyAsync(rows.slice(0, 1), rows.slice(1, 1)));
    }
  }

  @Test
  void refusesAnArrayOfAnotherDevice() {
    try (var array = Device.jtp().allocate(int[].class, 2)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> new BasicLauncher(TestDevices.openCl()).addAsync(TWO, 1, array, array))
          .withMessageContaining("argument in is on Java thread pool");
    }
  }

  private static void assertFaults(ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessageContainingAll("Index 7", "Basic.gather");
  }
}
