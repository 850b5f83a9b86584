package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.Mapping;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.UserEvent;
import dev.kiln.math.Float2;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Bytes on a device as other numbers, against a ByteBuffer. */
class ViewTest {
  static Stream<Device> devices() {
    return Stream.concat(TestDevices.all().stream(), Stream.of(Device.select("check")));
  }

  @Kernel
  static void widen(@Index int i, short[] in, float[] out) {
    new Float2(in[i], -out[2 * i + 1]).store(out, 2 * i);
  }

  @Kernel
  static void copy(@Index int i, int[] in, int[] out) {
    out[i] = in[i] + 1;
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static long total(@Index int i, byte[] in) {
    return in[i];
  }

  @ParameterizedTest
  @MethodSource("devices")
  void kernelsAndCopiesSeeTheSameBytes(Device device) {
    int n = 5000;
    ByteBuffer plain = ByteBuffer.allocate(16 + 10 * n + 3).order(ByteOrder.nativeOrder());
    new Random(1).nextBytes(plain.array());
    var launcher = new ViewTestLauncher(device);
    try (DeviceArray<byte[]> bytes = device.upload(plain.array())) {
      DeviceArray<short[]> shorts = bytes.slice(16, 2 * n).as(short[].class);
      DeviceArray<float[]> floats = bytes.slice(16 + 2 * n, 8 * n).as(float[].class);
      DeviceArray<long[]> longs = bytes.slice(0, 16).as(long[].class);
      floats.fill(1.5f);
      launcher.widenAsync(Range.of(n), shorts, floats);
      launcher.totalAsync(Range.of(8 * n), bytes.slice(16 + 2 * n, 8 * n), longs.slice(1, 1));
      device.queue().copyAsync(floats.slice(2, 2), bytes.slice(0, 8).as(float[].class));

      for (int i = 0; i < n; i++) {
        plain
            .putFloat(16 + 2 * n + 8 * i, plain.getShort(16 + 2 * i))
            .putFloat(20 + 2 * n + 8 * i, -1.5f);
      }
      plain.putLong(8, IntStream.range(16 + 2 * n, 16 + 10 * n).mapToLong(plain::get).sum());
      plain.putLong(0, plain.getLong(24 + 2 * n));
      assertThat(bytes.download()).isEqualTo(plain.array());
      assertThat(longs.download()).containsExactly(plain.getLong(0), plain.getLong(8));
      assertThat(floats.download()).endsWith(plain.getShort(14 + 2 * n), -1.5f);
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void workOnAViewIsOrderedWithWorkOnItsBytesAlone(Device device) {
    try (DeviceArray<byte[]> bytes = device.allocate(byte[].class, 16);
        CommandQueue other = device.newQueue()) {
      DeviceArray<int[]> ints = bytes.as(int[].class);
      UserEvent gate = device.newUserEvent();
      new ViewTestLauncher(device)
          .on(other)
          .copyAsync(Range.of(1), ints.slice(0, 1), ints.slice(2, 1), gate);
      bytes.slice(12, 4).upload(new byte[] {-1, -1, -1, -1});
      Event copied = device.queue().copyAsync(bytes.slice(8, 4), bytes.slice(4, 4));
      assertThat(copied.isDone()).isFalse();
      gate.complete();
      assertThat(ints.download()).containsExactly(0, 1, 1, -1);
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aFaultSpoilsTheBytesUntilTheyAreDiscarded(Device device) {
    try (DeviceArray<byte[]> bytes = device.allocate(byte[].class, 16)) {
      DeviceArray<int[]> ints = bytes.as(int[].class);
      Event failed =
          new ViewTestLauncher(device).copyAsync(Range.of(2), ints.slice(0, 2), ints.slice(3, 1));
      assertThatThrownBy(failed::await).isInstanceOf(ArrayIndexOutOfBoundsException.class);
      assertThat(bytes.slice(0, 12).download()).containsOnly(0);
      assertThatThrownBy(() -> bytes.slice(15, 1).download())
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
      ints.slice(3, 1).discard();
      assertThat(bytes.download()).hasSize(16);
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aViewIsMappedAndClosedWithItsArray(Device device) {
    DeviceArray<byte[]> bytes =
        device.supportsSharedMemory()
            ? device.allocateShared(byte[].class, 17)
            : device.allocate(byte[].class, 17);
    DeviceArray<double[]> second = bytes.slice(8, 8).as(double[].class);
    try (Mapping mapping = second.map(Mapping.Access.WRITE)) {
      mapping.bytes().putDouble(0, Math.PI);
      assertThatIllegalStateException().isThrownBy(bytes::download);
    }
    second.close();
    assertThat(bytes.slice(0, 16).as(double[].class).download()).containsExactly(0, Math.PI);
    assertThat(second.overlaps(bytes.slice(15, 2))).isTrue();
    assertThat(second.overlaps(bytes.slice(0, 8).as(int[].class))).isFalse();
    bytes.close();
    assertThatIllegalStateException().isThrownBy(second::download);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void whatJavaCannotExpressIsRefused(Device device) {
    byte[] host = new byte[16];
    try (DeviceArray<byte[]> bytes = device.upload(host);
        Kept kept = device.keep(host)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> bytes.slice(2, 4).as(int[].class))
          .withMessageContaining("from 2 to 6");
      assertThatIllegalArgumentException().isThrownBy(() -> bytes.slice(0, 3).as(char[].class));
      for (Class<?> type : List.of(boolean[].class, int.class, int[][].class, Float2[].class)) {
        assertThatIllegalArgumentException().isThrownBy(() -> bytes.as(type));
      }
      assertThatIllegalArgumentException()
          .isThrownBy(() -> bytes.as(int[].class).as(float[].class));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> kept.view(host).slice(0, 4).as(int[].class));
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  new ViewTestLauncher(device)
                      .widenAsync(
                          Range.of(1),
                          bytes.slice(6, 2).as(short[].class),
                          bytes.as(float[].class)))
          .withMessageContaining("another type");
    }
  }
}
