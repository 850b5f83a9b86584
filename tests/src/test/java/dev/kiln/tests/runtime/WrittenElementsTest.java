package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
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
import dev.kiln.Region;
import dev.kiln.UserEvent;
import dev.kiln.runtime.device.KilnDevice;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A copy back changes only what the device wrote, and no write of either side is lost. */
@SuppressWarnings("try")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WrittenElementsTest {
  private static final Range ONE = Range.of(1);

  record Pair(byte tag, long count) {}

  enum Side {
    LEFT,
    RIGHT
  }

  static class Fields {
    @Buffer final boolean[] flags;
    @Buffer final byte[] bytes;
    @Buffer final char[] chars;
    @Buffer final short[] shorts;
    @Buffer final int[] ints;
    @Buffer final long[] longs;
    @Buffer final float[] floats;
    @Buffer final double[][] rows;
    @Buffer final Pair[] pairs;
    @Buffer final Side[] sides;

    Fields(int n) {
      flags = new boolean[n];
      bytes = new byte[n];
      chars = new char[n];
      shorts = new short[n];
      ints = new int[n];
      longs = new long[n];
      floats = new float[n];
      rows = new double[][] {new double[n + 3], {}, new double[n]};
      pairs = new Pair[n];
      sides = new Side[n];
    }

    @Kernel
    void mark(@Index int item, int parity) {
      int i = 2 * item + parity;
      flags[i] = true;
      bytes[i]++;
      chars[i]++;
      shorts[i]++;
      ints[i]++;
      longs[i]++;
      floats[i] = -0f;
      rows[0][i]++;
      rows[2][i]--;
      pairs[i] = new Pair((byte) parity, i);
      sides[i] = Side.RIGHT;
    }

    Object[] all() {
      return new Object[] {flags, bytes, chars, shorts, ints, longs, floats, rows, pairs, sides};
    }
  }

  static class State {
    @Buffer(Buffer.Kind.DEVICE_ONLY)
    int[] hidden = {1, 2};

    @Buffer final int[] table = {3};

    @Kernel
    void step(@Index int i) {
      hidden[i] += table[0];
    }
  }

  static class Counts {
    @Buffer final int[] counts;

    Counts(int[] counts) {
      this.counts = counts;
    }

    @Kernel
    void increment(@Index int i) {
      counts[i]++;
    }
  }

  @Kernel
  static void increment(@Index int i, int[] a) {
    a[i]++;
  }

  @Kernel
  static void within(@Index int i, int n, int[] a) {
    if (i < n) {
      a[i] = 7;
    }
  }

  @Kernel
  static void unlessBeyond(@Index int x, @Index int y, int pitch, int w, int h, int[] a) {
    if (x >= w || y >= h) {
      return;
    }
    a[y * pitch + x] = 7;
  }

  @Kernel
  static void chosen(@Index int i, boolean[] wanted, int[][] rows) {
    if (wanted[i]) {
      rows[1][i] += i;
    }
  }

  static List<Device> devices() {
    return CopyBackTest.devices();
  }

  /** Each size has its own way to tell the host's writes. */
  static Stream<Arguments> sizes() {
    return Stream.concat(
        IntStream.of(4, 2000, 200_001).mapToObj(n -> Arguments.of(TestDevices.openCl(), n)),
        Stream.of(Arguments.of(TestDevices.STAGED, 70_001)));
  }

  static Stream<Arguments> separateMemories() {
    return Stream.concat(sizes(), Stream.of(Arguments.of(Device.select("check"), 4)));
  }

  @ParameterizedTest
  @MethodSource("separateMemories")
  void aLaunchLeavesWhatAnotherThreadWroteMeanwhile(Device device, int n) throws Exception {
    var fields = new Fields(n);
    var launcher = new WrittenElementsTest_FieldsLauncher(device, fields);
    try (UserEvent gate = device.newUserEvent()) {
      Thread thread = untilItWaits(() -> launcher.markAsync(Range.of(n / 2), 0, gate).await());
      IntStream.range(0, n / 4).forEach(i -> fields.mark(i, 1));
      gate.complete();
      thread.join();
    }
    assertThat(Arrays.deepEquals(fields.all(), marked(n).all())).isTrue();
  }

  @ParameterizedTest
  @MethodSource("separateMemories")
  void soDoesTheEndOfAScope(Device device, int n) {
    var fields = new Fields(n);
    var launcher = new WrittenElementsTest_FieldsLauncher(device, fields);
    Kept kept = launcher.resident();
    launcher.mark(Range.of(n / 2), 0);
    IntStream.range(0, n / 4).forEach(i -> fields.mark(i, 1));
    Throwable thrown = catchThrowable(kept::close);
    if (n > 4) {
      assertThat(thrown).hasMessageContaining("never pushed");
    } else {
      assertThat(thrown).as("small arrays are known to have changed after the launch").isNull();
    }
    assertThat(Arrays.deepEquals(fields.all(), marked(n).all())).isTrue();
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void aPushThatComesAfterTheLaunchIsReported(Device device, int n) {
    var launcher = new WrittenElementsTestLauncher(device);
    int[] a = new int[n];
    try (Kept kept = device.keep(a)) {
      launcher.within(ONE, 1, a);
      a[n - 1] = 1;
      kept.push(a);
      a[n - 1] = 2;
      launcher.within(ONE, 1, a);
      assertThatThrownBy(() -> kept.push(a)).hasMessageContaining("not pushed in time");
    }
    assertThat(a[n - 1]).isEqualTo(2);
  }

  @Test
  void soIsAWriteThatIsUndoneAfterTheLaunch() {
    int[] a = new int[2000];
    Kept kept = TestDevices.openCl().keep(a);
    a[1] = 1;
    new WrittenElementsTestLauncher(TestDevices.openCl()).within(ONE, 1, a);
    a[1] = 0;
    assertThatThrownBy(kept::close).hasMessageContaining("not pushed in time");
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aMappingThatOutlivesItsScopeKeepsItsWrites(Device device) {
    int[] a = {1, 2, 3, 4};
    int[] expected = {1, 2, 7, 9};
    within(0, 1, expected);
    Kept kept = device.keep(a);
    new WrittenElementsTestLauncher(device).within(ONE, 1, a);
    try (Mapping mapping = kept.view(a).slice(2, 2).map(Mapping.Access.WRITE)) {
      mapping.bytes().putInt(0, 7);
      assertThatThrownBy(kept::close).hasMessageContaining("Close its Mapping");
      assertThat(a[0]).isEqualTo(expected[0]);
      mapping.bytes().putInt(4, 9);
    }
    assertThat(a).isEqualTo(expected);
    assertThat(device.kept(a)).isEmpty();
  }

  @Test
  void aHeldLaunchOnJtpDoesNotSeeALaterWriteToAKeptArray() {
    Device device = Device.jtp();
    var launcher = new WrittenElementsTestLauncher(device);
    int[] a = new int[4];
    try (Kept kept = device.keep(a);
        UserEvent first = device.newUserEvent();
        UserEvent second = device.newUserEvent()) {
      DeviceArray<int[]> half = kept.view(a).slice(0, 2);
      launcher.withinAsync(ONE, 1, half, first);
      Event behind = launcher.withinAsync(Range.of(2), 2, half);
      a[3] = 1;
      first.complete();
      behind.await();
      Event held = launcher.withinAsync(ONE, 1, half, second);
      a[1] = 77;
      second.complete();
      assertThatThrownBy(held::await).hasMessageContaining("changed while its launch was held");
      kept.push(a);
    }
  }

  @Test
  void andSoItDoesWhenArraysNeedTheRoomOnTheDevice() {
    var device = (KilnDevice) TestDevices.openCl();
    int n = 70_001;
    var fields = new Fields(n);
    var launcher = new WrittenElementsTest_FieldsLauncher(device, fields);
    Kept kept = launcher.resident();
    launcher.mark(Range.of(n / 4), 0);
    device.memory().baselines().moveToHost();
    Arrays.stream(fields.all()).forEach(kept::pull);
    launcher.mark(Range.of(n / 2 - n / 4).withOffset(n / 4), 0);
    IntStream.range(0, n / 4).forEach(i -> fields.mark(i, 1));
    assertThatThrownBy(kept::close).hasMessageContaining("never pushed");
    assertThat(Arrays.deepEquals(fields.all(), marked(n).all())).isTrue();
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aGuardedKernelLeavesTheElementsOfTheItemsThatItStops(Device device) {
    var launcher = new WrittenElementsTestLauncher(device);
    for (int n = 0; n < 16; n++) {
      int[] flat = {1, 2, 3, 4};
      int[] grid = flat.clone();
      int[] expectedFlat = flat.clone();
      int[] expectedGrid = flat.clone();
      launcher.within(Range.of(4), n, flat);
      launcher.unlessBeyond(Range.of(2, 2), 2, n % 4, n / 4, grid);
      for (int i = 0; i < 4; i++) {
        within(i, n, expectedFlat);
        unlessBeyond(i % 2, i / 2, 2, n % 4, n / 4, expectedGrid);
      }
      assertThat(flat).isEqualTo(expectedFlat);
      assertThat(grid).isEqualTo(expectedGrid);
    }
  }

  @Test
  void aLaunchOnASliceOfAKeptArrayLeavesTheHostsElementsOnJtp() {
    int[] a = new int[100_000];
    var launcher = new WrittenElementsTestLauncher(Device.jtp());
    int writes = 0;
    try (Kept kept = Device.jtp().keep(a)) {
      DeviceArray<int[]> slice = kept.view(a).slice(1, a.length - 1);
      Runnable launches =
          () -> IntStream.range(0, 200).forEach(t -> launcher.incrementAsync(ONE, slice).await());
      for (var done = CompletableFuture.runAsync(launches); !done.isDone(); writes++) {
        a[2]++;
      }
    }
    assertThat(a).startsWith(0, 200, writes);
  }

  /** Starts a thread, and returns once its launch has been submitted. */
  private static Thread untilItWaits(Runnable launch) throws InterruptedException {
    var thread = new Thread(launch);
    thread.start();
    while (Arrays.stream(thread.getStackTrace())
        .noneMatch(f -> f.getMethodName().equals("succeeds"))) {
      assertThat(thread.isAlive()).isTrue();
      Thread.sleep(1);
    }
    return thread;
  }

  private static Fields marked(int n) {
    var expected = new Fields(n);
    IntStream.range(0, n / 2).forEach(i -> expected.mark(i, 0));
    IntStream.range(0, n / 4).forEach(i -> expected.mark(i, 1));
    return expected;
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void threadsMayShareAnArray(Device device, int n) {
    var launcher = new WrittenElementsTestLauncher(device);
    int[] a = new int[2 * n];
    IntStream.of(0, n)
        .mapToObj(
            offset ->
                CompletableFuture.runAsync(
                    () -> {
                      for (int round = 0; round < 30; round++) {
                        launcher.increment(Range.of(n).withOffset(offset), a);
                      }
                    },
                    work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(Arrays.stream(a).distinct()).containsExactly(30);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void oneOfThemMayKeepIt(Device device) {
    for (int n : new int[] {4, 20_000}) {
      int[] a = new int[2 * n];
      var launcher = new WrittenElementsTest_CountsLauncher(device, new Counts(a));
      var other =
          CompletableFuture.runAsync(
              () -> {
                for (int round = 0; round < 100; round++) {
                  launcher.increment(Range.of(n));
                  launcher.incrementAsync(Range.of(n)).await();
                }
              },
              work -> new Thread(work).start());
      int rounds = 0;
      for (; !other.isDone(); rounds++) {
        try (Kept kept = device.keep(a)) {
          launcher.increment(Range.of(n).withOffset(n));
        }
      }
      other.join();
      assertThat(Arrays.copyOf(a, n)).containsOnly(200);
      assertThat(Arrays.copyOfRange(a, n, 2 * n)).containsOnly(rounds);
    }
  }

  @ParameterizedTest
  @MethodSource("separateMemories")
  void aLaunchThatBeganBeforeAScopeWritesIntoIt(Device device, int n) throws Exception {
    int[] a = new int[n];
    var launcher = new WrittenElementsTest_CountsLauncher(device, new Counts(a));
    try (CommandQueue own = device.newQueue();
        UserEvent gate = device.newUserEvent()) {
      Thread thread = untilItWaits(() -> launcher.on(own).incrementAsync(ONE, gate));
      try (Kept kept = device.keep(a)) {
        launcher.increment(ONE.withOffset(1));
        gate.complete();
        thread.join();
        launcher.increment(Range.of(3));
      }
    }
    assertThat(a).startsWith(2, 2, 1, 0);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void everyUploadOfAnArrayHasTheDevicesResults(Device device) {
    var state = new State();
    int[] kept = state.hidden.clone();
    Region all = Region.of(2);
    try (Kept scope = device.keep(kept);
        DeviceArray<int[]> target = device.allocate(int[].class, 2)) {
      List<Consumer<int[]>> uploads =
          List.of(
              target::upload,
              source -> target.upload(source, all, all),
              source -> target.upload(IntBuffer.wrap(source)),
              source -> device.queue().uploadAsync(source, target),
              source -> device.queue().copyAsync(device.upload(source), target),
              source -> device.queue().copyAsync(Device.jtp().upload(source), target));
      int round = 0;
      for (Consumer<int[]> upload : uploads) {
        round++;
        new WrittenElementsTestLauncher(device).increment(Range.of(2), kept);
        upload.accept(kept);
        assertThat(target.download()).containsExactly(1 + round, 2 + round);
        new WrittenElementsTest_StateLauncher(device, state).step(Range.of(2));
        upload.accept(state.hidden);
        assertThat(target.download()).containsExactly(1 + 3 * round, 2 + 3 * round);
      }
    }
  }

  @OnBothBackEnds
  void soHasAnUploadToAnImage(Device device) {
    float[] pixels = new float[2];
    float[] back = new float[2];
    try (Kept kept = device.keep(pixels);
        Image2D image = device.newImage(Image2D.Format.GRAY_FLOAT, 2, 1)) {
      kept.view(pixels).fill(3f);
      image.upload(pixels);
      image.download(back);
    }
    assertThat(back).containsExactly(3, 3);
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void aWriteThatAKernelMissedIsReportedAndStays(Device device, int n) {
    var basic = new BasicLauncher(device);
    int[] in = new int[n];
    int[] out = new int[n];
    Kept kept = device.keep(in, out);
    in[n - 1] = 9;
    basic.add(Range.of(n), 1, in, out);
    assertThatThrownBy(() -> kept.pull(in))
        .isInstanceOf(KilnException.class)
        .hasMessageContaining("wrote 9 to element %s of a kept int[%s]", n - 1, n);
    kept.push(in);
    basic.add(Range.of(n), 1, in, out);
    kept.pull(out);
    assertThat(out[n - 1]).isEqualTo(10);
    out[0] = 7;
    basic.add(Range.of(n), 2, in, out);
    assertThatThrownBy(kept::close).hasMessageContaining("wrote 7 to element 0");
    assertThat(List.of(out[0], out[1], out[n - 1])).containsExactly(7, 2, 11);
  }

  @Test
  void soIsOneToALargeArrayThatIsCheckedWhileAnotherComesBack() {
    int n = 600_001;
    int[] in = new int[n];
    int[] out = new int[n];
    Kept kept = TestDevices.STAGED.keep(in, out, in);
    in[n - 1] = 9;
    new BasicLauncher(TestDevices.STAGED).add(Range.of(n), 1, in, out);
    assertThatThrownBy(kept::close).hasMessageContaining("wrote 9 to element %s", n - 1);
    assertThat(Arrays.stream(out).distinct()).containsExactly(1);
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void stretchesOfAllNoneAndSomeComeBack(Device device, int n) {
    var launcher = new WrittenElementsTestLauncher(device);
    var random = new Random(n);
    int[][] rows = {new int[5], new int[n]};
    int[][] expected = {new int[5], new int[n]};
    Runnable round =
        () -> {
          boolean[] wanted = new boolean[n];
          int shift = random.nextInt(3);
          for (int i = 0; i < n; i++) {
            wanted[i] = random.nextInt(2) < (i / 9001 + shift) % 3;
            chosen(i, wanted, expected);
          }
          launcher.chosen(Range.of(n), wanted, rows);
        };
    round.run();
    try (Kept kept = device.keep(rows)) {
      for (int pull = 0; pull < 3; pull++) {
        round.run();
        kept.pull(rows);
        assertThat(Arrays.deepEquals(rows, expected)).isTrue();
      }
      round.run();
    }
    assertThat(Arrays.deepEquals(rows, expected)).isTrue();
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void aCopyBetweenAnArrayAndItsOwnViewIsNoHostWrite(Device device, int n) {
    var launcher = new WrittenElementsTestLauncher(device);
    int[] a = new int[n];
    Region gaps = Region.of(1, 2).inRowsOf(2).at(1, 0);
    try (Kept kept = device.keep(a)) {
      DeviceArray<int[]> view = kept.view(a);
      List<Runnable> copies =
          List.of(
              () -> view.download(a),
              () -> device.queue().downloadAsync(view, a).await(),
              () -> view.download(gaps, a, gaps),
              () -> view.download(Region.of(2).at(n - 2), a, Region.of(2).at(n - 2)));
      for (Runnable copy : copies) {
        launcher.increment(Range.of(n), a);
        copy.run();
      }
      kept.pull(a);
      assertThat(Arrays.stream(a).distinct()).containsExactly(4);
      List<Consumer<int[]>> uploads =
          List.of(view::upload, source -> device.queue().uploadAsync(source, view));
      for (Consumer<int[]> upload : uploads) {
        a[0] += 10;
        upload.accept(a);
      }
      launcher.increment(ONE, a);
    }
    assertThat(a).startsWith(25, 4);
  }

  @ParameterizedTest
  @MethodSource("separateMemories")
  void aFaultDoesNotCostTheWorkBeforeIt(Device device, int n) {
    var launcher = new WrittenElementsTestLauncher(device);
    int[] a = new int[n];
    Kept kept = device.keep(a);
    launcher.increment(Range.of(n), a);
    launcher.incrementAsync(Range.of(n), kept.view(a));
    launcher.incrementAsync(ONE.withOffset(n), kept.view(a));
    assertThatThrownBy(kept::close).isInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertThat(Arrays.stream(a, 0, n - 1).distinct()).containsExactly(2);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aDeviceOnlyBufferComesBackFromAPlainArgument(Device device) {
    var state = new State();
    var own = new WrittenElementsTest_StateLauncher(device, state);
    own.step(Range.of(2));
    new WrittenElementsTestLauncher(device).increment(ONE, state.hidden);
    assertThat(state.hidden).containsExactly(5, 5);
    own.step(Range.of(2));
    int[] out = new int[2];
    new BasicLauncher(device).add(Range.of(2), 0, state.hidden, out);
    assertThat(out).containsExactly(8, 8);
  }

  @ParameterizedTest
  @MethodSource("separateMemories")
  void aHostWriteToADeviceOnlyBufferIsReportedWithoutAScope(Device device, int n) {
    var state = new State();
    state.hidden = new int[n];
    var launcher = new WrittenElementsTest_StateLauncher(device, state);
    launcher.step(ONE);
    state.hidden[0] = 50;
    assertThatThrownBy(() -> launcher.step(ONE)).hasMessageContaining("never pushed");
    try (Kept kept = device.keep(state.hidden)) {
      kept.push(state.hidden);
      launcher.step(ONE);
      kept.pull(state.hidden);
    }
    assertThat(state.hidden[0]).isEqualTo(53);
  }

  @ParameterizedTest
  @MethodSource("separateMemories")
  void butItArrivesWhereTheArrayIsAPlainArgumentAgain(Device device, int n) {
    var state = new State();
    state.hidden = new int[n];
    new WrittenElementsTest_StateLauncher(device, state).step(ONE);
    new WrittenElementsTestLauncher(device).increment(ONE, state.hidden);
    int[] out = new int[2];
    for (int value : new int[] {50, 60}) {
      state.hidden[1] = value;
      new BasicLauncher(device).add(Range.of(2), 0, state.hidden, out);
      assertThat(out).containsExactly(4, value);
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aKeptMatrixIsPushedAndPulledAfterARowIsReplaced(Device device) {
    int[][][] grid = {{{1}, {2}}};
    try (Kept kept = device.keep((Object) grid)) {
      grid[0][0] = new int[] {3};
      kept.push(grid);
      new BasicLauncher(device).number(Range.of(1, 2, 1), grid);
      kept.pull(grid);
      assertThat(grid[0]).isDeepEqualTo(new int[][] {{0}, {10}});
    }
  }

  @Test
  void noOtherDeviceTakesItsOldContents() {
    var state = new State();
    new WrittenElementsTest_StateLauncher(TestDevices.openCl(), state).step(ONE);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new WrittenElementsTest_StateLauncher(Device.jtp(), state).step(ONE))
        .withMessageContaining("pull it first");
  }

  @Test
  void aHeldLaunchOnJtpDoesNotSeeLaterElements() {
    var state = new State();
    var launcher = new WrittenElementsTest_StateLauncher(Device.jtp(), state);
    try (Kept kept = Device.jtp().keep(state.hidden);
        UserEvent gate = Device.jtp().newUserEvent()) {
      var held = launcher.stepAsync(ONE, gate);
      state.table[0] = 100;
      gate.complete();
      assertThatThrownBy(held::await).hasMessageContaining("changed while its launch was held");
      kept.view(state.hidden).discard();
    }
    assertThat(state.hidden).containsExactly(1, 2);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aMappingForWritingLeavesTheRest(Device device) {
    try (DeviceArray<int[]> array = device.upload(new int[] {1, 2, 3})) {
      try (Mapping mapping = array.map(Mapping.Access.WRITE)) {
        mapping.bytes().putInt(4, 9);
      }
      assertThat(array.download()).containsExactly(1, 9, 3);
    }
  }

  @Test
  void aDroppedScopeIsReportedAndClosed() throws InterruptedException {
    Device device = TestDevices.openCl();
    var warning = new CompletableFuture<String>();
    var handler =
        new Handler() {
          @Override
          public void publish(LogRecord record) {
            if (record.getMessage().contains("int[] of length 37")) {
              warning.complete(record.getMessage());
            }
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    Logger log = Logger.getLogger("dev.kiln");
    log.addHandler(handler);
    int[] a = new int[37];
    incrementInOpenScope(device, a);
    while (device.kept(a).isPresent()) {
      System.gc();
      TimeUnit.MILLISECONDS.sleep(20);
    }
    log.removeHandler(handler);
    assertThat(warning.getNow("")).contains("never closed");
    assertThat(a[0]).isEqualTo(1);
  }

  private static void incrementInOpenScope(Device device, int[] a) {
    new WrittenElementsTestLauncher(device).incrementAsync(ONE, device.keep(a).view(a)).await();
  }
}
