package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.DeviceMemoryException;
import dev.kiln.Event;
import dev.kiln.KilnException;
import dev.kiln.math.Double16;
import dev.kiln.math.Float4;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeviceArrayTest {
  record Inner(short s, double d) {}

  record Outer(byte b, Inner inner, DayOfWeek day, boolean on, Float4 lanes) {
    @Override
    public byte b() {
      return -1;
    }
  }

  record Doubling(int value) {
    Doubling {
      value *= 2;
    }
  }

  @OnEveryDevice
  void everyKindOfArraySurvivesTheRoundTrip(Device device) {
    var random = new Random(1);
    int[] shared = random.ints(5000).toArray();
    for (Object array :
        List.of(
            random.ints(100_003).toArray(),
            random.doubles(30_001).toArray(),
            random.longs(7).toArray(),
            new float[] {-0f, Float.NaN},
            new byte[] {1, -2, 3},
            new short[] {-1},
            "text".toCharArray(),
            new boolean[] {true, false, true},
            new int[0],
            new int[0][],
            new int[][] {shared, {}, {1, 2}, shared, random.ints(90_000).toArray()},
            new long[][][] {{{1}, {}}, {}, {{2, 3}}},
            new DayOfWeek[] {DayOfWeek.FRIDAY, null})) {
      try (DeviceArray<Object> copy = device.upload(array)) {
        assertThat(copy.download()).isEqualTo(array).isNotSameAs(array);
      }
    }
  }

  @OnEveryDevice
  void recordsTravelByTheirFieldsAndKeepUnchangedObjects(Device device) {
    Outer[] records =
        IntStream.range(0, 500)
            .mapToObj(
                i ->
                    new Outer(
                        (byte) i,
                        new Inner((short) -i, i),
                        DayOfWeek.of(1 + i % 7),
                        i > 9,
                        new Float4(i, 1, 2, 3)))
            .toArray(Outer[]::new);
    records[3] = null;
    try (DeviceArray<Outer[]> copy = device.upload(records)) {
      assertThat(copy.download()).containsExactly(records);
      Outer before = records[400];
      copy.download(records);
      assertThat(records[400]).isSameAs(before);
    }
  }

  @Test
  void refusesRecordsThatCannotMakeTheTrip() {
    Device device = TestDevices.openCl();
    try (DeviceArray<Doubling[]> copy = device.upload(new Doubling[] {new Doubling(1)})) {
      assertThatThrownBy(copy::download)
          .isInstanceOf(KilnException.class)
          .hasMessageContaining("changes value to 4");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> device.upload(new Outer[] {null, new Outer((byte) 0, null, null, true, null)}))
        .withMessageContaining("[1].inner is null");
  }

  @OnEveryDevice
  void newArraysAreBlankEvenInReusedMemory(Device device) {
    device.upload(IntStream.range(1, 1001).toArray()).close();
    try (var ints = device.allocate(int[].class, 1000);
        var days = device.allocate(DayOfWeek[][].class, 2, 3)) {
      assertThat(ints.download()).hasSize(1000).containsOnly(0);
      assertThat(days.download()).isDeepEqualTo(new DayOfWeek[2][3]);
    }
  }

  @OnEveryDevice
  void slicesShareTheMemoryAtAnyOffset(Device device) {
    try (var all = device.upload(new int[] {0, 1, 2, 3, 4, 5});
        var rows = device.upload(new int[][] {{1}, {2, 3}, {4}})) {
      all.slice(1, 4).slice(2, 2).upload(new int[] {8, 9});
      assertThat(all.download()).containsExactly(0, 1, 2, 8, 9, 5);
      assertThat(rows.slice(1, 2).download()).isDeepEqualTo(new int[][] {{2, 3}, {4}});
      assertThatThrownBy(() -> all.slice(3, 4)).isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @OnEveryDevice
  void pinnedCopiesAreOrderedAcrossQueues(Device device) {
    int[] values = new Random(2).ints(200_000).toArray();
    ByteBuffer in = device.allocatePinned(4 * values.length + 8);
    ByteBuffer out = device.allocatePinned(4 * values.length);
    in.position(8).asIntBuffer().put(values);
    try (CommandQueue first = device.newQueue();
        CommandQueue second = device.newQueue(CommandQueue.Option.PROFILING);
        var array = device.allocate(int[].class, values.length)) {
      first.uploadAsync(in, array);
      Event done = second.downloadAsync(array, out);
      assertThat(done.deviceTime()).isPositive();
      assertThat(done.isDone()).isTrue();
      assertThat(out).isEqualTo(in);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> first.uploadAsync(device.allocatePinned(4), array))
          .withMessageContaining("800000 bytes");
    }
  }

  @OnEveryDevice
  void misuseIsNamed(Device device) {
    DeviceArray<int[]> array = device.upload(new int[4]);
    DeviceArray<int[]> slice = array.slice(1, 2);
    assertThatIllegalArgumentException().isThrownBy(() -> array.upload(new int[5]));
    array.close();
    array.close();
    assertThatIllegalStateException().isThrownBy(slice::download).withMessageContaining("closed");
    assertThatIllegalArgumentException().isThrownBy(() -> device.upload(new String[1]));
    assertThatIllegalArgumentException().isThrownBy(() -> device.upload(5));
    assertThatNullPointerException()
        .isThrownBy(() -> device.upload(new int[][] {{}, null}))
        .withMessage("array[1] is null");
  }

  @Test
  void anArrayPastTheLimitIsRefusedWithBothNumbers() {
    record Wide(Double16 a, Double16 b) {}
    Device device = TestDevices.openCl();
    assertThatThrownBy(() -> device.allocate(Wide[].class, 2_000_000_000))
        .isInstanceOf(DeviceMemoryException.class)
        .hasMessageContainingAll("768000000000", String.valueOf(device.maxAllocation()));
  }

  @Test
  void messagesPutNoArticleBeforeAType() {
    Device device = Device.jtp();
    assertThatThrownBy(() -> device.allocate(int[].class, -1))
        .hasMessage("[-1] cannot be the lengths of int[]");
    assertThatThrownBy(() -> device.upload(new int[1]).download(new int[2]))
        .hasMessageEndingWith(
            "target is int[] of length 2, and the device array is int[] of length 1");
  }
}
