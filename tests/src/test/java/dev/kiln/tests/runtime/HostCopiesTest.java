package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** Copies to and from Java arrays that other work uses too. */
class HostCopiesTest {
  @OnEveryDevice
  void aDownloadReplacesTheResultsInAKeptArray(Device device) {
    Region one = Region.of(1);
    try (DeviceArray<float[]> zeros = device.allocate(float[].class, 2);
        Image2D image = device.newImage(Image2D.Format.GRAY_FLOAT, 2, 1)) {
      assertDownloads(device, zeros::download, 0, 0);
      assertDownloads(device, image::download, 0, 0);
      assertDownloads(device, a -> zeros.download(one, a, one.at(1)), 5, 0);
      assertDownloads(device, a -> zeros.slice(0, 1).download(FloatBuffer.wrap(a)), 0, 5);
      float[] a = new float[2];
      try (Kept kept = device.keep(a)) {
        kept.view(a).fill(5);
        device.queue().downloadAsync(zeros, a).await();
      }
      assertThat(a).containsExactly(0, 0);
    }
  }

  @OnEveryDevice
  void anUploadFollowsADownloadIntoItsArray(Device device) {
    int[] host = new int[2];
    try (CommandQueue queue = device.newQueue();
        DeviceArray<int[]> from = device.allocate(int[].class, 2);
        DeviceArray<int[]> to = device.allocate(int[].class, 2);
        UserEvent ready = device.newUserEvent()) {
      queue.fillAsync(from, 4, ready);
      Event download = queue.downloadAsync(from, host);
      assertThatIllegalStateException()
          .isThrownBy(() -> queue.uploadAsync(host, to, download))
          .withMessageContaining("user event");
      assertThatIllegalStateException()
          .isThrownBy(() -> new BasicLauncher(device).add(Range.of(2), 1, host, new int[2]))
          .withMessageContaining("user event");
      assertThatIllegalStateException()
          .isThrownBy(() -> device.range(0, 2).map(i -> host[i]).sum())
          .withMessageContaining("user event");
      assertThatIllegalStateException()
          .isThrownBy(() -> device.keep(host))
          .withMessageContaining("user event");
      assertThatIllegalStateException()
          .isThrownBy(() -> to.download(host))
          .withMessageContaining("user event");
      ready.complete();
      queue.uploadAsync(host, to, download);
      assertThat(to.download()).containsExactly(4, 4);
    }
  }

  @OnEveryDevice
  void anUploadFollowsARecordedDownloadToo(Device device) {
    int[] host = new int[2];
    try (CommandQueue queue = device.newQueue();
        DeviceArray<int[]> from = device.upload(new int[] {4, 4});
        Recording save = queue.record(() -> queue.downloadAsync(from, host));
        UserEvent ready = device.newUserEvent()) {
      save.runAsync(ready);
      assertThatIllegalStateException().isThrownBy(() -> device.upload(host));
      ready.complete();
      from.upload(host);
      assertThat(from.download()).containsExactly(4, 4);
    }
  }

  @OnEveryDevice
  void downloadsIntoOneArrayKeepTheirOrder(Device device) {
    int[] host = new int[1];
    try (CommandQueue first = device.newQueue();
        CommandQueue second = device.newQueue();
        DeviceArray<int[]> one = device.upload(new int[] {1});
        DeviceArray<int[]> two = device.upload(new int[] {2});
        Recording save = second.record(() -> second.downloadAsync(two, host))) {
      for (boolean recorded : List.of(false, true)) {
        UserEvent ready = device.newUserEvent();
        first.downloadAsync(one, host, ready);
        Event last = recorded ? save.runAsync() : second.downloadAsync(two, host);
        assertThat(last.isDone()).isFalse();
        ready.complete();
        last.await();
        first.finish();
        assertThat(host).containsExactly(2);
      }
    }
  }

  @OnEveryDevice
  void aRecordingTellsNaNsApart(Device device) {
    float[] source = {Float.NaN};
    try (DeviceArray<float[]> target = device.allocate(float[].class, 1);
        Recording send = device.queue().record(() -> device.queue().uploadAsync(source, target))) {
      source[0] = Float.intBitsToFloat(0x7fc00001);
      assertThatIllegalStateException().isThrownBy(send::run).withMessageContaining("changed");
    }
  }

  @OnEveryDevice
  void aPushFollowsADownloadIntoItsArray(Device device) {
    int[] host = new int[1];
    try (Kept kept = device.keep(host);
        DeviceArray<int[]> from = device.upload(new int[] {4});
        UserEvent ready = device.newUserEvent()) {
      device.queue().downloadAsync(from, host, ready);
      assertThatIllegalStateException()
          .isThrownBy(() -> kept.push(host))
          .withMessageContaining("user event");
      ready.complete();
      kept.push(host);
      assertThat(kept.view(host).download()).containsExactly(4);
    }
  }

  @OnEveryDevice
  void elementsMayMoveBetweenAKeptArrayAndItsView(Device device) {
    int[] host = {1, 2, 3, 4, 5};
    try (Kept kept = device.keep(host)) {
      kept.view(host).download(Region.of(1, 3), host, Region.of(1, 3).inRowsOf(2));
      assertThat(host).containsExactly(1, 2, 2, 4, 3);
      kept.view(host).slice(1, 2).upload(IntBuffer.wrap(host, 3, 2));
    }
    assertThat(host).containsExactly(1, 4, 3, 4, 3);
    int[][] rows = {{1}, {2}};
    try (Kept kept = device.keep((Object) rows)) {
      kept.view(rows).upload(new int[][] {rows[1], rows[0]});
    }
    assertThat(rows).isDeepEqualTo(new int[][] {{2}, {1}});
  }

  @OnEveryDevice
  void aBufferThatHidesItsKeptArrayIsPulledAndPushedToo(Device device) {
    byte[] host = new byte[4];
    try (Kept kept = device.keep(host);
        DeviceArray<int[]> other = device.allocate(int[].class, 1)) {
      kept.view(host).fill(-1);
      other.upload(ByteBuffer.wrap(host).asIntBuffer().asReadOnlyBuffer());
      assertThat(other.download()).containsExactly(-1);
      kept.view(host).fill(1);
      other.download(ByteBuffer.wrap(host).asIntBuffer());
    }
    assertThat(host).containsOnly(-1);
  }

  record Saved(int value) {
    static final Saved[] TABLE = new Saved[1];

    static {
      Device device = TestDevices.openCl();
      try (DeviceArray<Saved[]> source = device.upload(new Saved[] {new Saved(3)})) {
        device
            .queue()
            .downloadAsync(source, TABLE)
            .toCompletableFuture()
            .thenRun(() -> TABLE[0] = new Saved(TABLE[0].value + 1))
            .join();
      }
    }
  }

  static final class Gated {
    static {
      Device device = Device.jtp();
      try (DeviceArray<int[]> out = device.allocate(int[].class, 1);
          UserEvent ready = device.newUserEvent()) {
        Event held = new HostCopiesTest_GatedLauncher(device).markAsync(Range.of(1), out, ready);
        ready.complete();
        held.await();
      }
    }

    private Gated() {}

    @Kernel
    static void mark(@Index int i, int[] out) {
      out[i] = 1;
    }
  }

  @Test
  void anInitialiserNeverWaitsForAThreadThatNeedsItsClass() {
    assertThat(Saved.TABLE).containsExactly(new Saved(4));
    assertThatThrownBy(() -> Gated.mark(0, new int[1]))
        .cause()
        .hasMessageContaining("static initialiser");
  }

  @OnEveryDevice
  void aKeptMatrixWithoutRowsHasAView(Device device) {
    for (int[][] matrix : List.of(new int[0][], new int[2][])) {
      try (Kept kept = device.keep((Object) matrix)) {
        kept.push(matrix);
        assertThat(kept.view(matrix).length()).isEqualTo(matrix.length);
      }
    }
  }

  static final class Mapper {
    @Buffer private final int[] values = {2};

    @Kernel
    void map(@Index int i, IntUnaryOperator f) {
      values[i] = f.applyAsInt(values[i]);
    }
  }

  @Test
  void residentKeepsTheBuffersOfAKernelThatTakesAFunction() {
    var mapper = new Mapper();
    var launcher = new HostCopiesTest_MapperLauncher(Device.jtp(), mapper);
    try (Kept kept = launcher.resident()) {
      launcher.map(Range.of(1), v -> v * 10);
      assertThat(kept.view(mapper.values).download()).containsExactly(20);
    }
  }

  /** Its own {@code equals} hides a change. */
  record Near(int value) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Near;
    }

    @Override
    public int hashCode() {
      return 0;
    }
  }

  static final class Sources {
    @Buffer final int[][] rows = {{1}, {2}};
    @Buffer final Near[] table = {new Near(10)};
    Near single = new Near(100);

    @Kernel
    void read(@Index int i, int[] out) {
      out[i] = rows[i][0] + table[i].value() + single.value();
    }
  }

  @OnEveryDevice
  void heldWorkSeesNeitherSwappedRowsNorRecordsThatClaimToBeEqual(Device device) {
    List<Consumer<Sources>> changes =
        List.of(
            s -> Collections.reverse(Arrays.asList(s.rows)),
            s -> s.table[0] = new Near(20),
            s -> s.single = new Near(200));
    for (int way = 0; way < 2 * changes.size(); way++) {
      var sources = new Sources();
      var launcher = new HostCopiesTest_SourcesLauncher(device, sources);
      try (Kept unused = device.keep((Object) sources.rows);
          DeviceArray<int[]> out = device.allocate(int[].class, 1);
          UserEvent ready = device.newUserEvent();
          Recording read = device.queue().record(() -> launcher.readAsync(Range.of(1), out))) {
        Event held =
            way % 2 == 0 ? launcher.readAsync(Range.of(1), out, ready) : read.runAsync(ready);
        changes.get(way / 2).accept(sources);
        ready.complete();
        // A recording on JTP has its own copy of the object, and so of that field.
        if (device.type() == Device.Type.JTP && way < 5) {
          assertThatThrownBy(held::await).hasMessageContaining("changed");
        } else {
          assertThat(out.download()).containsExactly(111);
        }
      }
    }
  }

  @Test
  void aPushThatComesAfterARecordedRunIsReported() {
    Device device = TestDevices.openCl();
    int[] large = new int[20_000];
    try (Kept kept = device.keep(large);
        DeviceArray<int[]> copy = device.allocate(int[].class, large.length);
        Recording read =
            device.queue().record(() -> device.queue().copyAsync(kept.view(large), copy))) {
      kept.push(large);
      large[0] = 1;
      read.run();
      assertThatThrownBy(() -> kept.push(large))
          .isInstanceOf(KilnException.class)
          .hasMessageContaining("push");
    }
  }

  @OnEveryDevice
  void aRecordedDownloadIsNeverLost(Device device) {
    int[] row = {1};
    int[][] target = {row};
    try (DeviceArray<int[][]> source = device.upload(target);
        Recording save =
            device.queue().record(() -> device.queue().downloadAsync(source, target))) {
      try (Kept kept = device.keep(row)) {
        kept.view(row).fill(2);
        save.run();
      }
      assertThat(row).containsExactly(1);
      target[0] = new int[1];
      assertThatIllegalStateException().isThrownBy(save::run).withMessageContaining("other rows");
    }
  }

  static final class Counter {
    @Buffer(Buffer.Kind.DEVICE_ONLY)
    final int[] count = new int[1];

    @Kernel
    void step(@Index int i) {
      count[i]++;
    }
  }

  @Test
  void theVeryRunThatMissesAWriteToADeviceOnlyArrayThrows() {
    Device device = TestDevices.openCl();
    var counter = new Counter();
    var launcher = new HostCopiesTest_CounterLauncher(device, counter);
    try (Recording step = device.queue().record(() -> launcher.stepAsync(Range.of(1)))) {
      step.run();
      counter.count[0] = 100;
      assertThatThrownBy(step::run).hasMessageContaining("never pushed");
    }
    try (Kept kept = device.keep(counter.count)) {
      kept.push(counter.count);
    }
  }

  @SuppressWarnings("ImmutableEnumChecker")
  enum Level {
    LOW;

    int gain;
  }

  @Kernel
  static void gain(@Index int i, Level level, int[] out) {
    out[i] = level.gain;
  }

  @Test
  void aRunOnJtpNeverSeesALaterFieldOfAnEnum() {
    Device device = Device.jtp();
    var launcher = new HostCopiesTestLauncher(device);
    try (DeviceArray<int[]> out = device.allocate(int[].class, 1);
        Recording read =
            device.queue().record(() -> launcher.gainAsync(Range.of(1), Level.LOW, out))) {
      read.run();
      Level.LOW.gain++;
      assertThatIllegalStateException().isThrownBy(read::run).withMessageContaining("changed");
    }
  }

  static final class Member {
    int mark = 1;
    Member[] all = {this};

    @Kernel
    void find(@Index int i, int[] out) {
      out[i] = all[i] == this ? mark : 0;
    }
  }

  @Test
  void aRecordedLaunchOnJtpKnowsItsOwnObject() {
    Device device = Device.jtp();
    var launcher = new HostCopiesTest_MemberLauncher(device, new Member());
    try (DeviceArray<int[]> out = device.allocate(int[].class, 1);
        Recording find = device.queue().record(() -> launcher.findAsync(Range.of(1), out))) {
      find.run();
      assertThat(out.download()).containsExactly(1);
    }
  }

  static final class Holder {
    int[] target = new int[1];
  }

  @Kernel
  static void mark(@Index int i, Holder holder) {
    holder.target[i] = 7;
  }

  @OnEveryDevice
  void aRunNeverWritesAnEqualArrayThatHasTakenThePlaceOfItsOwn(Device device) {
    var holder = new Holder();
    int[] first = holder.target;
    var launcher = new HostCopiesTestLauncher(device);
    try (Kept unused = device.keep(first);
        Recording mark = device.queue().record(() -> launcher.markAsync(Range.of(1), holder))) {
      holder.target = new int[1];
      if (device.type() == Device.Type.JTP) {
        assertThatIllegalStateException().isThrownBy(mark::run).withMessageContaining("changed");
        holder.target = first;
      }
      mark.run();
    }
    assertThat(first).containsExactly(7);
  }

  @Test
  void aRecordedLaunchOnJtpNeverSeesALaterChange() {
    Device device = Device.jtp();
    var heat = new RecordingTest.Heat();
    var launcher = new RecordingTest_HeatLauncher(device, heat);
    Runnable step = () -> launcher.stepAsync(Range.of(2));
    Runnable changing =
        () -> {
          step.run();
          heat.now[0]++;
          step.run();
          heat.now[0]--;
        };
    try (Kept unused = device.keep(heat.next);
        Recording once = device.queue().record(step);
        UserEvent ready = device.newUserEvent()) {
      assertThatIllegalStateException()
          .isThrownBy(() -> device.queue().record(changing))
          .withMessageContaining("has been changed");
      heat.now[0]--;
      Event held = once.runAsync(ready);
      heat.now[0]++;
      ready.complete();
      assertThatThrownBy(held::await).hasStackTraceContaining("has been changed");
      device.kept(heat.next).orElseThrow().discard();
    }
  }

  @OnEveryDevice
  void aDroppedMappingKeepsItsWrites(Device device) throws InterruptedException {
    try (DeviceArray<int[]> array = device.allocate(int[].class, 1)) {
      writeAndDrop(array);
      while (array.flags().contains(DeviceArray.Flag.MAPPED)) {
        System.gc();
        Thread.sleep(20);
      }
      assertThat(array.download()).containsExactly(4);
    }
  }

  private static void writeAndDrop(DeviceArray<int[]> array) {
    Mapping mapping = array.map(Mapping.Access.WRITE);
    try {
      mapping.bytes().putInt(0, 4);
    } finally {
      Reference.reachabilityFence(mapping);
    }
  }

  /** The download stores what the Java array already holds, so no comparison can show it. */
  private static void assertDownloads(Device device, Consumer<float[]> download, float... want) {
    float[] a = new float[2];
    try (Kept kept = device.keep(a)) {
      kept.view(a).fill(5);
      download.accept(a);
      assertThat(kept.view(a).download()).containsExactly(want);
    }
    assertThat(a).containsExactly(want);
  }
}
