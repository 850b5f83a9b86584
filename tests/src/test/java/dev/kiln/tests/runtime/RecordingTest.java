package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.Buffer;
import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.KilnException;
import dev.kiln.Mapping;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.Region;
import dev.kiln.UserEvent;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A run of a recording does what its calls would do if they were made again. */
class RecordingTest {
  private static final Range TWO = Range.of(2);

  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @ParameterizedTest
  @MethodSource("backEnds")
  @interface OnAllBackEnds {}

  static List<Device> backEnds() {
    return List.of(TestDevices.openCl(), Device.jtp(), Device.select("check"));
  }

  static final class Heat {
    static final int[] BIAS = {0, 0};

    @Buffer int[] now = {1, 2};
    @Buffer int[] next = {0, 0};

    @Buffer(Buffer.Kind.DEVICE_ONLY)
    final int[] steps = {0, 0};

    int gain = 2;

    @Kernel
    void step(@Index int i) {
      next[i] = gain * now[1 - i] + BIAS[i] + steps[i]++;
    }

    void swap() {
      int[] old = now;
      now = next;
      next = old;
    }
  }

  /** It throws for itself, since the JVM drops the message of a bad index that it often meets. */
  @Kernel
  static void pick(@Index int i, int[] at, int[] in, int[] out) {
    if (at[i] >= in.length) {
      throw new ArrayIndexOutOfBoundsException("Index " + at[i] + " out of bounds");
    }
    out[i] = in[at[i]];
  }

  @OnAllBackEnds
  void recordingRunsNothingAndEachRunRunsAll(Device device) {
    var basic = new BasicLauncher(device);
    try (var a = device.upload(new int[] {1, 2});
        var b = device.allocate(int[].class, 2);
        Recording step =
            device
                .queue()
                .record(
                    () -> {
                      basic.addAsync(TWO, 1, a, b);
                      basic.addAsync(TWO, 10, b, a);
                    })) {
      assertThat(b.download()).containsExactly(0, 0);
      for (int t = 0; t < 3000; t++) {
        step.runAsync();
      }
      basic.addAsync(TWO, 5, a, a);
      step.run();
      assertThat(a.download()).containsExactly(33_017, 33_018);
      assertThat(b.download()).containsExactly(33_007, 33_008);
    }
  }

  /**
   * Faults, overwrites, discards and wait lists, on overlapping slices and with work between runs.
   */
  @OnAllBackEnds
  void randomProgramsEndAsTheirCallsDo(Device device) {
    int spoilt = 0;
    for (int seed = 0; seed < 150; seed++) {
      List<String> called = outcomes(device, seed, false);
      assertThat(outcomes(device, seed, true)).as("seed " + seed).isEqualTo(called);
      spoilt += called.stream().anyMatch(outcome -> outcome.startsWith("Index")) ? 1 : 0;
    }
    assertThat(spoilt).isBetween(30, 130);
  }

  private static List<String> outcomes(Device device, int seed, boolean recorded) {
    CommandQueue queue = device.newQueue();
    var arrays = new ArrayList<DeviceArray<int[]>>();
    for (int i = 0; i < 4; i++) {
      arrays.add(device.upload(IntStream.range(10 * i, 10 * i + 4).toArray()));
    }
    // Each bad index is another number, so a message tells which launch failed.
    try (var indexes =
        device.upload(IntStream.range(0, 64).map(i -> i % 2 == 0 ? 1 : i < 2 ? 0 : i).toArray())) {
      Runnable calls = () -> calls(queue, arrays, indexes, new Random(seed), 10, 1);
      try (Recording recording = queue.record(calls)) {
        for (int run = 0; run < 3; run++) {
          calls(queue, arrays, indexes, new Random(seed + 1000L * (run + 1)), 2, 20 + 2 * run);
          if (recorded) {
            // Whether a fault is known yet must make no difference.
            if ((seed >> run) % 2 == 0) {
              var unused = catchThrowable(queue::finish);
            }
            recording.runAsync();
          } else {
            calls.run();
          }
        }
      }
      var outcomes = new ArrayList<String>();
      for (int i = 0; i < 4 * arrays.size(); i++) {
        int[] element = {0};
        DeviceArray<int[]> slice = arrays.get(i / 4).slice(i % 4, 1);
        Throwable thrown = catchThrowable(() -> slice.download(element));
        outcomes.add(
            thrown == null
                ? Arrays.toString(element)
                : thrown.getMessage().replaceFirst(" out of.*", ""));
      }
      return outcomes;
    } finally {
      var unused = catchThrowable(queue::close);
      arrays.forEach(DeviceArray::close);
    }
  }

  private static void calls(
      CommandQueue queue,
      List<DeviceArray<int[]>> arrays,
      DeviceArray<int[]> indexes,
      Random random,
      int count,
      int firstBad) {
    var basic = new BasicLauncher(queue.device()).on(queue);
    var picks = new RecordingTestLauncher(queue.device()).on(queue);
    Event last = queue.barrier();
    for (int i = 0; i < count; i++) {
      int from = random.nextInt(4);
      DeviceArray<int[]> in = arrays.get(from).slice(random.nextInt(3), 2);
      DeviceArray<int[]> out =
          arrays.get((from + random.nextInt(1, 4)) % 4).slice(random.nextInt(3), 2);
      Event[] after = random.nextInt(6) == 0 ? new Event[] {last} : new Event[0];
      int bad = random.nextInt(4) == 0 ? firstBad + i : 0;
      last =
          switch (random.nextInt(7)) {
            case 0, 1 -> picks.pickAsync(TWO, indexes.slice(2 * bad, 2), in, out, after);
            case 2 -> basic.addAsync(TWO, i, in, out, after);
            case 3 -> basic.twiceAsync(TWO, in, out, after);
            case 4 -> queue.copyAsync(in, out, after);
            case 5 -> queue.fillAsync(out, i, after);
            default -> {
              out.discard();
              basic.addAsync(Range.of(1), i, in, out);
              yield queue.fillAsync(out.slice(1, 1), -i, after);
            }
          };
    }
  }

  @OnAllBackEnds
  void aRunThrowsItsFirstFaultAndFinishThrowsTheRest(Device device) {
    try (CommandQueue queue = device.newQueue();
        var at = device.upload(new int[] {0, 7, 0, 8});
        var in = device.upload(new int[] {1, 2});
        var out = device.allocate(int[].class, 4)) {
      var picks = new RecordingTestLauncher(device).on(queue);
      int[] host = {-1, -1};
      Recording gathers =
          queue.record(
              () -> {
                queue.fillAsync(out, 0);
                picks.pickAsync(TWO, at.slice(0, 2), in, out.slice(0, 2));
                picks.pickAsync(TWO, at.slice(2, 2), in, out.slice(2, 2));
                queue.downloadAsync(out.slice(0, 2), host);
              });
      assertThatThrownBy(gathers::run)
          .isInstanceOf(ArrayIndexOutOfBoundsException.class)
          .hasMessageContainingAll("Index 7", "RecordingTest.pick");
      assertThatThrownBy(queue::finish).hasMessageContaining("Index 8");
      assertThat(host).containsExactly(-1, -1);
      at.upload(new int[] {1, 0, 0, 1});
      gathers.run();
      assertThat(host).containsExactly(2, 1);
      assertThat(out.download()).containsExactly(2, 1, 1, 2);
    }
  }

  @OnAllBackEnds
  void copiesReductionsAndMatricesRunEachTime(Device device) {
    var basic = new BasicLauncher(device);
    CommandQueue queue = device.queue();
    ByteBuffer in = device.allocatePinned(16);
    ByteBuffer out = device.allocatePinned(8);
    try (var x = device.allocate(float[].class, 4);
        var sums = device.upload(new float[] {-1, -1});
        var rows = device.upload(new int[][] {{1}, {2, 3}});
        var row = device.allocate(int[].class, 1);
        Recording all =
            queue.record(
                () -> {
                  queue.uploadAsync(in, x);
                  queue.copyAsync(x, Region.of(2), x, Region.of(2).at(1));
                  queue.uploadAsync(new float[] {100}, x.slice(3, 1));
                  basic.sumAsync(Range.of(4), x, sums);
                  basic.sumAsync(Range.of(0), x, sums.slice(1, 1));
                  basic.bumpAsync(Range.of(1), rows, row);
                  queue.downloadAsync(sums, out);
                })) {
      for (int run = 1; run <= 3; run++) {
        in.putFloat(0, run).putFloat(4, 10 * run);
        all.run();
        assertThat(List.of(out.getFloat(0), out.getFloat(4))).containsExactly(100f + 12 * run, 0f);
        sums.fill(-1);
      }
      assertThat(rows.download()).isDeepEqualTo(new int[][] {{4}, {5, 6}});
    }
  }

  @Test
  void handWrittenKernelsAndImagesAreRecorded() {
    Device device = TestDevices.openCl();
    try (var program =
            device.compile("kernel void add(int a, global int *x) { x[get_global_id(0)] += a; }");
        var x = device.allocate(int[].class, 3);
        var in = device.upload(new float[] {1, 2});
        var out = device.allocate(float[].class, 2);
        Image2D image = device.newImage(Image2D.Format.GRAY_FLOAT, 2, 1);
        Recording all =
            device
                .queue()
                .record(
                    () -> {
                      program.kernel("add").runAsync(TWO, 1, x);
                      program.kernel("add").runAsync(TWO, 10, x.slice(1, 2));
                      device.queue().copyAsync(in, image);
                      device.queue().copyAsync(image, out);
                    })) {
      all.run();
      in.fill(5);
      all.run();
      assertThat(x.download()).containsExactly(2, 22, 20);
      assertThat(out.download()).containsExactly(5, 5);
    }
  }

  @OnAllBackEnds
  void fieldsAreFixedAndKeptArraysAreUsedWhileTheyAreKept(Device device) {
    var heat = new Heat();
    var plain = new Heat();
    var launcher = new RecordingTest_HeatLauncher(device, heat);
    assertThatThrownBy(() -> device.queue().record(() -> launcher.stepAsync(TWO)))
        .hasMessageContainingAll("field next", "resident()");
    Recording steps;
    try (Kept kept = launcher.resident()) {
      steps =
          device
              .queue()
              .record(
                  () -> {
                    for (int gain = 2; gain < 4; gain++) {
                      heat.gain = gain;
                      launcher.stepAsync(TWO);
                      heat.swap();
                    }
                  });
      heat.gain = 100;
      steps.runAsync();
      steps.runAsync();
      Heat.BIAS[0] = 1;
      assertThatThrownBy(steps::runAsync).hasMessageContainingAll("BIAS", "changed");
      Heat.BIAS[0] = 0;
    }
    for (int t = 0; t < 4; t++) {
      plain.gain = 2 + t % 2;
      IntStream.range(0, 2).forEach(plain::step);
      plain.swap();
    }
    assertThat(heat.now).isEqualTo(plain.now);
    try (Kept again = launcher.resident();
        steps) {
      assertThatThrownBy(steps::runAsync).hasMessageContaining("no longer kept");
    }
  }

  @OnAllBackEnds
  void itOwnsItsTemporariesAndRefusesWhatIsClosedOrMapped(Device device) {
    var basic = new BasicLauncher(device);
    CommandQueue queue = device.newQueue();
    var in = device.upload(new int[] {1, 2});
    try (var out = device.allocate(int[].class, 2)) {
      Recording both =
          queue.record(
              () -> {
                try (var middle = device.allocate(int[].class, 2)) {
                  basic.on(queue).addAsync(TWO, 1, in, middle);
                  basic.on(queue).addAsync(TWO, 1, middle, out);
                }
              });
      try (var other = device.upload(new int[] {8, 9})) {
        both.run();
        assertThat(other.download()).containsExactly(8, 9);
      }
      assertThat(out.download()).containsExactly(3, 4);
      try (Mapping mapping = out.map(Mapping.Access.READ)) {
        assertThatThrownBy(both::runAsync).hasMessageContaining("mapped");
      }
      in.close();
      assertThatThrownBy(both::runAsync).hasMessageContaining("argument in has been closed");
      queue.close();
      assertThatThrownBy(both::runAsync).hasMessage("The queue is closed");
      both.close();
      both.close();
      assertThatThrownBy(both::runAsync).hasMessage("The recording is closed");
    }
  }

  @OnAllBackEnds
  void aViewEndsWithItsScopeThoughARecordingHoldsIt(Device device) {
    int[] in = {1, 2};
    try (var out = device.allocate(int[].class, 2)) {
      Kept kept = device.keep(in);
      DeviceArray<int[]> view = device.kept(in).orElseThrow();
      Runnable add = () -> new BasicLauncher(device).addAsync(TWO, 1, view, out);
      try (Recording recording = device.queue().record(add)) {
        kept.close();
        assertThatThrownBy(recording::runAsync).hasMessageContaining("closed");
        assertThatThrownBy(add::run).hasMessageContaining("closed");
      }
    }
  }

  @OnAllBackEnds
  void aHeldRunOutlivesItsRecordingAndFailsWithItsEvent(Device device) {
    var basic = new BasicLauncher(device);
    try (var x = device.allocate(int[].class, 2);
        var y = device.allocate(int[].class, 2);
        UserEvent good = device.newUserEvent();
        UserEvent bad = device.newUserEvent()) {
      Event first;
      Event second;
      try (Recording addX = device.queue().record(() -> basic.addAsync(TWO, 1, x, x, good));
          Recording addY = device.queue().record(() -> basic.addAsync(TWO, 1, y, y))) {
        first = addX.runAsync();
        second = addY.runAsync(bad);
      }
      assertThat(first.isDone()).isFalse();
      good.complete();
      bad.fail(new ArithmeticException());
      assertThat(x.download()).containsExactly(1, 1);
      assertThatThrownBy(second::await).isInstanceOf(KilnException.class);
      assertThatThrownBy(y::download).hasRootCauseInstanceOf(ArithmeticException.class);
    }
  }

  @OnAllBackEnds
  void threadsAndQueuesShareIt(Device device) {
    var basic = new BasicLauncher(device);
    try (CommandQueue queue =
            device.newQueue(CommandQueue.Option.OUT_OF_ORDER, CommandQueue.Option.PROFILING);
        var a = device.allocate(int[].class, 2);
        var b = device.allocate(int[].class, 2);
        Recording step =
            queue.record(
                () -> {
                  basic.on(queue).addAsync(TWO, 1, a, b);
                  queue.barrier();
                  basic.on(queue).addAsync(TWO, 1, b, a);
                  // Only the recording's own thread is recorded.
                  CompletableFuture.runAsync(() -> basic.addAsync(TWO, 1000, a, a)).join();
                })) {
      IntStream.range(0, 200)
          .parallel()
          .forEach(
              i -> {
                step.runAsync();
                basic.addAsync(TWO, 1, a, a);
              });
      assertThat(step.runAsync().deviceTime()).isPositive();
      assertThat(a.download()).containsExactly(1602, 1602);
    }
  }

  @OnAllBackEnds
  void aRecordingCanRunAnother(Device device) {
    try (CommandQueue queue = device.newQueue(CommandQueue.Option.OUT_OF_ORDER);
        var x = device.allocate(int[].class, 2);
        Recording empty = queue.record(() -> {})) {
      var basic = new BasicLauncher(device).on(queue);
      Recording inner = queue.record(() -> basic.addAsync(TWO, 1, x, x));
      try (Recording outer =
          queue.record(
              () ->
                  basic.addAsync(
                      TWO, 10, x, x, inner.runAsync(inner.runAsync(empty.runAsync()))))) {
        outer.runAsync(empty.runAsync());
        outer.run();
        assertThat(x.download()).containsExactly(24, 24);
        inner.close();
        assertThatThrownBy(outer::runAsync).hasMessage("The recording is closed");
      }
    }
  }

  @OnAllBackEnds
  void whatCannotBeRecordedIsRefused(Device device) {
    var basic = new BasicLauncher(device);
    CommandQueue queue = device.queue();
    try (var x = device.allocate(int[].class, 2);
        CommandQueue other = device.newQueue()) {
      Consumer<Runnable> blocking =
          code ->
              assertThatThrownBy(() -> queue.record(code))
                  .isInstanceOf(IllegalStateException.class)
                  .hasMessageContaining("cannot be recorded");
      blocking.accept(() -> basic.add(TWO, 1, new int[2], new int[2]));
      blocking.accept(x::download);
      blocking.accept(() -> x.fill(1));
      blocking.accept(() -> x.map(Mapping.Access.READ));
      blocking.accept(() -> device.keep(new int[2]));
      blocking.accept(queue::finish);
      assertThatThrownBy(() -> queue.record(() -> queue.fillAsync(x, 1).await()))
          .hasMessageContaining("runAsync()");
      assertThatThrownBy(() -> queue.record(() -> other.fillAsync(x, 1)))
          .hasMessageContaining("another queue");
      assertThatThrownBy(() -> queue.record(() -> queue.record(() -> {})))
          .hasMessageContaining("already making");
      assertThatThrownBy(() -> queue.record(() -> device.recording().orElseThrow().runAsync()))
          .hasMessageContaining("still being made");
      int[] host = new int[2];
      try (Recording down = queue.record(() -> queue.downloadAsync(x, host));
          Recording up = queue.record(() -> queue.uploadAsync(host, x))) {
        assertThatThrownBy(() -> queue.record(() -> queue.uploadAsync(host, x, down.runAsync())))
            .hasMessageContaining("both download");
        assertThatThrownBy(() -> queue.record(() -> queue.downloadAsync(x, host, up.runAsync())))
            .hasMessageContaining("both download");
      }
      var escaped = new ArrayList<Event>();
      queue.record(() -> escaped.add(queue.fillAsync(x, 1))).close();
      assertThatThrownBy(() -> queue.barrier(escaped.get(0)))
          .hasMessageContaining("same recording");

      assertThat(device.recording()).isEmpty();
      basic.addAsync(TWO, 2, x, x);
      assertThat(x.download()).containsExactly(2, 2);
    }
  }
}
