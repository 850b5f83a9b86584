package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.Buffer;
import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.DeviceLostException;
import dev.kiln.DeviceMemoryException;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.KilnException;
import dev.kiln.NativeScope;
import dev.kiln.Program;
import dev.kiln.Range;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.device.Devices;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.tests.soak.Census;
import dev.kiln.tests.soak.Errand;
import dev.kiln.tests.soak.StepsLauncher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jocl.CL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Makes each call to OpenCL fail in turn, and then all of them, as on a lost device. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DriverFailureTest {
  /** Long enough for several staged chunks. */
  private static final int LENGTH = 4200;

  private static final String SOURCE =
      "typedef int word; kernel void bump(global word *a) { a[get_global_id(0)]++; }";

  /** Without a pool, memory that is not given back stays a live handle. */
  private static final List<Device> DEVICES =
      List.of(
          TestDevices.openClWith(Map.of("kiln.pool", "0", "kiln.staging", "false")),
          TestDevices.openClWith(
              Map.of("kiln.pool", "0", "kiln.staging", "true", "kiln.staging.chunk", "4096")));

  private final AtomicInteger countdown = new AtomicInteger();
  private volatile int error = CL.CL_OUT_OF_RESOURCES;
  private volatile boolean lost;
  private volatile IntSupplier errors = this::nextError;
  private final Census census = Census.open(() -> errors.getAsInt());

  static final class Counter {
    @Buffer(Buffer.Kind.DEVICE_ONLY)
    int[] counts = new int[4];

    @Kernel
    void count(@Index int i) {
      counts[i]++;
    }
  }

  @AfterEach
  void stop() {
    census.close();
  }

  @ParameterizedTest
  @EnumSource
  void aFailedCallIsReportedAndLeavesNothingBehind(Errand errand) {
    var seeds = new AtomicInteger();
    for (Device device : DEVICES) {
      sweepForLeaks(device, () -> errand.run(device, LENGTH, seeds.incrementAndGet(), true));
    }
  }

  @Test
  void soIsOneInABuildOrInHandWrittenCode() {
    Device device = DEVICES.get(0);
    byte[] binary;
    try (Program program = device.compile(SOURCE)) {
      binary = program.binary();
      sweepForLeaks(device, () -> bump(program));
    }
    sweepForLeaks(device, () -> device.loadProgram(binary).close());
    int programs = settled().getOrDefault("cl_program", 0);
    sweep(device, () -> device.compile(SOURCE).close());
    assertThat(settled().getOrDefault("cl_program", 0)).isLessThanOrEqualTo(programs);
  }

  @Test
  void whatAFailedPullLeftComesBackWithTheScope() {
    Device device = DEVICES.get(0);
    int length = 1 << 16;
    int failures = 0;
    for (int call = 1, left = 0; left <= 0; call++) {
      int[] a = new int[length];
      try (Kept kept = device.keep(a)) {
        new StepsLauncher(device).add(Range.of(length - 1), 1, a);
        device.queue().finish();
        countdown.set(call);
        failures += catchThrowable(() -> kept.pull(a)) == null ? 0 : 1;
        left = countdown.getAndSet(0);
      }
      assertThat(IntStream.of(a).sum()).as("call " + call).isEqualTo(length - 1);
    }
    assertThat(failures).isPositive();
  }

  @Test
  void soIsOneWhileADeviceIsOpened() {
    for (int call = 1; countdown.get() <= 0; call++) {
      Device device = new Devices().select("opencl");
      countdown.set(call);
      Throwable thrown = catchThrowable(device::queue);
      int left = countdown.getAndSet(0);
      assertThat(thrown == null).isEqualTo(left > 0);
      assertThat(device.upload(new int[] {call}).download()).containsExactly(call);
      assertThat(census.live()).containsEntry("cl_context", call);
      countdown.set(left);
    }
  }

  @Test
  void aShortageEmptiesThePoolsAndIsTriedAgain() {
    Device device = TestDevices.openClWith(Map.of());
    device.allocate(byte[].class, 16 << 20).close();
    device.queue().finish();
    assertThat(census.bytes()).isGreaterThan(16 << 20);
    error = CL.CL_MEM_OBJECT_ALLOCATION_FAILURE;
    // The first call creates the buffer, and the second is its first use.
    for (int call = 1; call <= 2; call++) {
      countdown.set(call);
      assertThat(device.allocate(int[].class, 1000 * call).download()).containsOnly(0);
      assertThat(countdown.get()).isNotPositive();
      assertThat(census.bytes()).isLessThan(16 << 20);
    }
  }

  @Test
  void aShortageFreesArraysThatWereDropped() {
    long room = 20 << 20;
    census.close();
    var self = new AtomicReference<Census>();
    Device device = DEVICES.get(0);
    try (Census small =
        Census.open(
            () ->
                self.get().bytes() > room && isIn("ClBuffer", "onDevice")
                    ? CL.CL_MEM_OBJECT_ALLOCATION_FAILURE
                    : 0)) {
      self.set(small);
      Thread.currentThread().interrupt();
      for (int i = 0; i < 10; i++) {
        assertThat(device.allocate(byte[].class, 8 << 20).slice(0, 1).download()).containsOnly(0);
      }
      assertThat(Thread.interrupted()).isTrue();
      List<DeviceArray<?>> held = new ArrayList<>();
      assertThatThrownBy(
              () ->
                  IntStream.range(0, 5)
                      .forEach(i -> held.add(device.allocate(byte[].class, 8 << 20))))
          .isInstanceOf(DeviceMemoryException.class);
      held.forEach(DeviceArray::close);
      Errand.BLOCKING.run(device, 2, 0, true);
    }
  }

  @Test
  void soDoesOneAtFirstUseThoughADroppedQueueIsCleanedFirst() {
    Device device = TestDevices.openClWith(Map.of("kiln.pool", "0"));
    List<Object> arrays = new ArrayList<>(List.of(device.allocate(byte[].class, 8 << 20)));
    // One more than the device keeps for reuse.
    List<CommandQueue> queues = new ArrayList<>();
    IntStream.range(0, 17).forEach(i -> queues.add(device.newQueue()));
    queues.forEach(CommandQueue::close);
    try (DeviceArray<int[]> small = device.allocate(int[].class, 1)) {
      device.queue().finish();
      errors =
          () -> {
            if (!isIn("Cl", "enqueue") || census.bytes() < 8 << 20) {
              return 0;
            }
            if (!queues.isEmpty()) {
              queues.clear();
              System.gc();
              Daemons.holdsWithin(
                  TimeUnit.SECONDS.toNanos(5), DriverFailureTest::isACleanerBlocked);
              arrays.clear();
            }
            return CL.CL_MEM_OBJECT_ALLOCATION_FAILURE;
          };
      small.fill(7);
      assertThat(arrays).isEmpty();
      assertThat(small.download()).containsExactly(7);
    }
  }

  @Test
  void aLostDeviceSaysSoAndItsStaleArraysAreRefused() {
    Device device = TestDevices.openClWith(Map.of());
    var steps = new StepsLauncher(device);
    var inJava = new StepsLauncher(Device.jtp());
    Range range = Range.of(4);
    int[] written = new int[4];
    int[] untouched = new int[4];
    var counter = new Counter();
    new DriverFailureTest_CounterLauncher(device, counter).count(range);
    int[] pulled = new int[4];
    var saved = new Counter();
    new DriverFailureTest_CounterLauncher(device, saved).count(range);
    Kept kept = device.keep(written, untouched, pulled, saved.counts);
    steps.add(range, 1, pulled);
    kept.pull(pulled);
    kept.pull(saved.counts);
    DeviceArray<int[]> array = device.upload(new int[4]);
    steps.add(range, 1, written);
    Event pending = steps.addAsync(range, 1, array);
    lost = true;
    assertThatThrownBy(pending::await)
        .isInstanceOf(DeviceLostException.class)
        .hasMessageContainingAll(device.name(), "lost", "CL_OUT_OF_RESOURCES");
    // A driver may seem to recover, but what the device held cannot be trusted.
    lost = false;
    assertThatThrownBy(kept::close)
        .isInstanceOf(DeviceLostException.class)
        .hasMessageContaining("only current copy");
    Stream.<Runnable>of(
            array::download,
            () -> array.fill(0),
            () -> steps.add(range, 1, new int[4]),
            () -> device.allocate(int[].class, 1),
            () -> device.compile(SOURCE),
            device::newQueue,
            device.queue()::finish)
        .forEach(use -> assertThatThrownBy(use::run).isInstanceOf(DeviceLostException.class));
    array.close();
    Stream.<Runnable>of(
            () -> inJava.add(range, 1, written),
            () -> Device.jtp().upload(written),
            () -> TestDevices.openCl().keep(written),
            () -> new DriverFailureTest_CounterLauncher(Device.jtp(), counter).count(range))
        .forEach(use -> assertThatThrownBy(use::run).hasMessageContaining("out of date"));
    inJava.add(range, 1, untouched);
    assertThat(untouched).containsOnly(1);
    inJava.add(range, 1, pulled);
    assertThat(pulled).containsOnly(2);
    new DriverFailureTest_CounterLauncher(Device.jtp(), saved).count(range);
    assertThat(saved.counts).containsOnly(2);
  }

  @Test
  void oneFailedCallDoesNotCostAKeptArrayItsResults() {
    for (Device device : DEVICES) {
      int[] values = new int[4];
      Kept kept = device.keep(values);
      new StepsLauncher(device).add(Range.of(4), 1, values);
      countdown.set(1);
      kept.close();
      assertThat(countdown.get()).isNotPositive();
      assertThat(values).containsOnly(1);
    }
  }

  @Test
  void aSecondFailedWaitDoesNotClearTheFirst() {
    Device device = DEVICES.get(0);
    var steps = new StepsLauncher(device);
    try (DeviceArray<int[]> a = device.upload(new int[4]);
        DeviceArray<int[]> b = device.upload(new int[4])) {
      Event first = steps.addAsync(Range.of(4), 1, a);
      // This is the wait of a blocking launch, which leaves other events alone.
      Runnable wait = KilnQueue.of(device.queue()).scheduled().backend()::finish;
      countdown.set(1);
      assertThatThrownBy(wait::run).isInstanceOf(KilnException.class);
      Event second = steps.addAsync(Range.of(4), 1, b);
      countdown.set(1);
      assertThatThrownBy(wait::run).isInstanceOf(KilnException.class);
      Stream.<Runnable>of(first::await, second::await, a::download)
          .forEach(use -> assertThatThrownBy(use::run).hasMessageContaining("CL_OUT_OF_RESOURCES"));
    }
  }

  private int nextError() {
    boolean cleaner = Thread.currentThread().getName().equals("kiln-cleaner");
    boolean background = cleaner || isIn("Backlog", "tidy");
    return lost || (!background && countdown.decrementAndGet() == 0) ? error : 0;
  }

  private static boolean isIn(String owner, String method) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    f ->
                        f.getClassName().endsWith("." + owner)
                            && f.getMethodName().equals(method)));
  }

  private static boolean isACleanerBlocked() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(t -> t.getName().equals("kiln-cleaner") && t.getState() == Thread.State.BLOCKED);
  }

  private static void bump(Program program) {
    try (CommandQueue queue = program.device().newQueue();
        DeviceArray<int[]> array = program.device().allocate(int[].class, 3)) {
      program.kernel("bump").on(queue).runAsync(Range.of(2), array.slice(1, 2));
      try (NativeScope scope = queue.openNative()) {
        assertThat(scope.read(array).handle()).isNotZero();
      }
      assertThat(array.download()).containsExactly(0, 1, 1);
    }
  }

  /** A sweep may add to a pool, but only a leak makes every sweep add something. */
  private void sweepForLeaks(Device device, Runnable use) {
    use.run();
    Errand.BLOCKING.run(device, 2, 0, true);
    List<Map<String, Integer>> counts = new ArrayList<>(List.of(settled()));
    while (true) {
      sweep(device, use);
      Map<String, Integer> before = counts.get(counts.size() - 1);
      Map<String, Integer> after = settled();
      if (after.keySet().stream().allMatch(k -> after.get(k) <= before.getOrDefault(k, 0))) {
        return;
      }
      counts.add(after);
      assertThat(counts).as("the live objects after each sweep").hasSizeLessThan(5);
    }
  }

  private Map<String, Integer> settled() {
    census.settle();
    return census.live();
  }

  /** Fails the first call of a use, then the second, until it has no more. */
  private void sweep(Device device, Runnable use) {
    int reported = 0;
    for (int call = 1, left = 0; left <= 0; call++) {
      countdown.set(call);
      Throwable thrown = catchThrowable(use::run);
      left = countdown.getAndSet(0);
      if (thrown != null) {
        reported++;
        assertThat(thrown)
            .as("call %s", call)
            .isInstanceOf(KilnException.class)
            .isNotInstanceOf(DeviceLostException.class);
        assertThat(thrown.getMessage())
            .containsAnyOf("CL_OUT_OF_RESOURCES", "shared virtual memory");
      }
      // New arrays are cleared on the device's own queue, which may have its own report.
      Throwable unseen = catchThrowable(device.queue()::finish);
      assertThat(unseen == null || unseen instanceof KilnException).isTrue();
      Errand.BLOCKING.run(device, 2, call, true);
    }
    assertThat(reported).isPositive();
  }
}
