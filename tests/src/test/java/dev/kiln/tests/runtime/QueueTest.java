package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.KilnException;
import dev.kiln.Range;
import dev.kiln.UserEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A call that blocks behind a user event would hang, so these run under a time-out. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QueueTest {
  private static final Range TWO = Range.of(2);

  static final class Stamp {
    int value;

    @Kernel
    void write(@Index int i, int[] out) {
      out[i] = value;
    }
  }

  @OnEveryDevice
  void aUserEventHoldsItsQueueAndWhatConflictsButNotTheCaller(Device device) {
    var basic = new BasicLauncher(device);
    try (CommandQueue other = device.newQueue();
        var x = device.upload(new int[] {1, 2});
        var y = device.allocate(int[].class, 2);
        UserEvent gate = device.newUserEvent()) {
      Event gated = basic.addAsync(TWO, 1, x, x, gate);
      Event behind = device.queue().fillAsync(y, 5);
      try (var free = device.allocate(int[].class, 2)) {
        basic.on(other).addAsync(TWO, 3, free, free).await();
        assertThat(free.download()).containsOnly(3);
      }
      Event last = gated;
      for (int i = 0; i < 5000; i++) {
        last = basic.on(other).addAsync(TWO, 1, x, x);
      }
      assertThat(gated.await(Duration.ofMillis(5))).isFalse();
      assertThat(List.of(gate, behind, last)).noneMatch(Event::isDone);
      var waiting = CompletableFuture.supplyAsync(x::download);
      gate.complete();
      other.finish();
      assertThat(last.isDone()).isTrue();
      assertThat(waiting.join()).containsExactly(5002, 5003);
      assertThat(y.download()).containsOnly(5);
      assertThatIllegalStateException().isThrownBy(gate::complete);
    }
  }

  @OnBothBackEnds
  void readersOfManyHeldSlicesSeeEachWriteAndOnlyTheFaultsThatRemain(Device device) {
    var basic = new BasicLauncher(device);
    int n = 200;
    int[] expected = new int[n];
    List<Event> reads = new ArrayList<>();
    try (CommandQueue other = device.newQueue(CommandQueue.Option.OUT_OF_ORDER);
        var x = device.upload(expected);
        var copies = device.allocate(int[].class, 4 * n * n);
        UserEvent gate = device.newUserEvent();
        UserEvent failing = device.newUserEvent()) {
      List<int[]> seen = new ArrayList<>();
      for (int t = 0; t < 4 * n; t++) {
        var slice = x.slice(t % n, 1);
        if (t == 3 * n + 9) {
          device.queue().fillAsync(x.slice(0, 1), 0);
          expected[0] = 0;
        }
        basic.addAsync(Range.of(1), t, slice, slice, t == 3 * n ? failing : gate);
        expected[t % n] += t;
        reads.add(basic.on(other).addAsync(Range.of(n), 0, x, copies.slice(t * n, n)));
        seen.add(expected.clone());
      }
      failing.fail(new IOException("no data"));
      gate.complete();
      for (int t = 0; t < 4 * n; t++) {
        if (t >= 3 * n && t < 3 * n + 9) {
          assertThatThrownBy(reads.get(t)::await).hasMessageContaining("no data");
        } else {
          assertThat(copies.slice(t * n, n).download()).isEqualTo(seen.get(t));
        }
      }
    }
  }

  @OnBothBackEnds
  void heldLaunchesOnSlicesKeepTheirOrderWhicheverEventComesFirst(Device device) {
    var random = new Random(1);
    int[] expected = new int[200];
    List<UserEvent> gates = new ArrayList<>();
    try (CommandQueue ordered = device.newQueue();
        CommandQueue unordered = device.newQueue(CommandQueue.Option.OUT_OF_ORDER);
        var x = device.upload(expected)) {
      for (int i = 1; i <= 1000; i++) {
        int length = 1 + random.nextInt(20);
        int half = 100 * random.nextInt(2);
        int from = half + random.nextInt(80);
        int to = 100 - half + random.nextInt(80);
        UserEvent gate = device.newUserEvent();
        gates.add(gate);
        new BasicLauncher(device)
            .on(random.nextBoolean() ? ordered : unordered)
            .addAsync(Range.of(length), i, x.slice(from, length), x.slice(to, length), gate);
        for (int j = 0; j < length; j++) {
          expected[to + j] = expected[from + j] + i;
        }
        if (i % 100 == 0) {
          unordered.barrier();
        }
      }
      Collections.shuffle(gates, random);
      gates.forEach(UserEvent::complete);
      assertThat(x.download()).isEqualTo(expected);
    }
  }

  @OnEveryDevice
  void aFailedUserEventReachesAllThatDependsOnItAndNothingElse(Device device) {
    var cause = new IOException("no input");
    try (CommandQueue queue = device.newQueue();
        var x = device.allocate(int[].class, 2);
        var y = device.allocate(int[].class, 2);
        var z = device.allocate(int[].class, 2)) {
      UserEvent gate = device.newUserEvent();
      queue.fillAsync(x, 1, gate);
      Event derived = queue.copyAsync(x, y);
      queue.fillAsync(z, 3);
      gate.fail(cause);
      assertThatThrownBy(queue::finish).isInstanceOf(KilnException.class).hasCause(cause);
      assertThatThrownBy(derived::await).hasCause(cause);
      assertThatThrownBy(y::download).hasCause(cause);
      assertThatThrownBy(queue.barrier(gate)::await).hasCause(cause);
      assertThat(z.download()).containsOnly(3);
    }
  }

  @OnEveryDevice
  void aClosedOrForgottenUserEventFails(Device device) {
    try (CommandQueue queue = device.newQueue()) {
      Event closed;
      try (UserEvent gate = device.newUserEvent();
          var array = device.allocate(int[].class, 2)) {
        closed = queue.fillAsync(array, 1, gate);
      }
      assertThatThrownBy(closed::await).hasMessageContaining("closed before it was complete");
      Event forgotten = queue.barrier(device.newUserEvent());
      while (!forgotten.isDone()) {
        System.gc();
      }
      assertThatThrownBy(forgotten::await).hasMessageContaining("dropped");
    }
  }

  @Test
  void eventsOfOneDeviceHoldWorkOnAnother() {
    Device openCl = TestDevices.openCl();
    try (var here = Device.jtp().allocate(int[].class, 2);
        var there = openCl.allocate(int[].class, 2);
        UserEvent gate = Device.jtp().newUserEvent()) {
      Event first = openCl.queue().fillAsync(there, 1, gate);
      Event second = Device.jtp().queue().fillAsync(here, 2, first);
      assertThat(second.isDone()).isFalse();
      gate.complete();
      assertThat(here.download()).containsOnly(2);
      assertThat(first.isDone()).isTrue();
    }
  }

  @OnEveryDevice
  void aHeldLaunchNeverSeesALaterValueOfAField(Device device) {
    var stamp = new Stamp();
    try (var out = device.allocate(int[].class, 1);
        UserEvent gate = device.newUserEvent()) {
      stamp.value = 1000;
      new QueueTest_StampLauncher(device, stamp).writeAsync(Range.single(), out, gate);
      stamp.value = 2000;
      gate.complete();
      if (device.type() == Device.Type.JTP) {
        assertThatThrownBy(out::download).hasMessageContaining("changed while");
      } else {
        assertThat(out.download()).containsExactly(1000);
      }
    }
  }

  @OnEveryDevice
  void fieldsMayChangeFreelyOnceTheGateIsOpen(Device device) {
    var stamp = new Stamp();
    var launcher = new QueueTest_StampLauncher(device, stamp);
    try (var out = device.allocate(int[].class, 200);
        UserEvent gate = device.newUserEvent()) {
      for (int i = 0; i < 500; i++) {
        device.queue().fillAsync(out, -1, gate);
      }
      gate.complete();
      for (; stamp.value < 200; stamp.value++) {
        launcher.writeAsync(Range.single().withOffset(stamp.value), out);
      }
      assertThat(out.download()).isEqualTo(IntStream.range(0, 200).toArray());
    }
  }

  @OnEveryDevice
  void anOutOfOrderQueueWaitsOnlyForConflictsAndBarriers(Device device) {
    try (CommandQueue queue = device.newQueue(CommandQueue.Option.OUT_OF_ORDER);
        var x = device.allocate(int[].class, 2);
        var y = device.allocate(int[].class, 2);
        UserEvent gate = device.newUserEvent()) {
      var basic = new BasicLauncher(device).on(queue);
      Event gated = queue.fillAsync(x, 7, gate);
      for (int i = 0; i < 100; i++) {
        basic.addAsync(TWO, 1, y, y);
      }
      assertThat(y.download()).containsOnly(100);
      Event barrier = queue.barrier();
      List<Event> later = Stream.generate(queue::barrier).limit(2).toList();
      List<Event> fills =
          IntStream.range(0, 8).mapToObj(i -> queue.fillAsync(y.slice(0, 0), i)).toList();
      assertThat(barrier.await(Duration.ofMillis(5))).isFalse();
      assertThat(fills).noneMatch(Event::isDone);
      gate.complete();
      later.get(1).await();
      assertThat(gated.isDone()).isTrue();
      assertThat(x.download()).containsOnly(7);
    }
  }

  @OnEveryDevice
  void aJavaArrayIsFreeAsSoonAsItsUploadHasStarted(Device device) {
    int[] values = new Random(1).ints(50_000).toArray();
    int[] reused = values.clone();
    int[] result = new int[values.length];
    CommandQueue queue = device.queue();
    try (var array = device.allocate(int[].class, values.length);
        UserEvent gate = device.newUserEvent()) {
      queue.uploadAsync(reused, array, gate);
      Arrays.fill(reused, 0);
      Event done = queue.downloadAsync(array, result);
      queue.fillAsync(array, 9);
      assertThat(result).containsOnly(0);
      gate.complete();
      done.await();
      assertThat(result).isEqualTo(values);
      queue.downloadAsync(array, result);
      queue.finish();
      assertThat(result).containsOnly(9);
    }
  }

  @OnEveryDevice
  void anAsynchronousDownloadOfAFaultCopiesNothing(Device device) {
    int[] result = {5, 5};
    try (var bad = device.upload(new int[] {0, 7});
        var out = device.allocate(int[].class, 2)) {
      new BasicLauncher(device).gatherAsync(TWO, bad, bad, out);
      assertThatThrownBy(device.queue().downloadAsync(out, result)::await)
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
      assertThat(result).containsOnly(5);
    }
  }

  @OnEveryDevice
  void theFourTimesComeInOrder(Device device) {
    try (CommandQueue queue = device.newQueue(CommandQueue.Option.PROFILING);
        var x = device.allocate(int[].class, 100_000)) {
      Event fill = queue.fillAsync(x, 1);
      Event launch = new BasicLauncher(device).on(queue).addAsync(Range.of(100_000), 1, x, x);
      for (Event.Times times : List.of(fill.times(), launch.times())) {
        assertThat(List.of(times.queued(), times.submitted(), times.started(), times.ended()))
            .isSorted();
        assertThat(times.ended()).isGreaterThan(times.started());
      }
      assertThat(launch.times().started()).isGreaterThanOrEqualTo(fill.times().ended());
    }
  }
}
