package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;

class BufferTest {
  private static final List<ByteOrder> ORDERS =
      List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN);

  @TempDir Path folder;

  @OnEveryDevice
  void byteBuffersAreReadAndWrittenInTheirOwnOrder(Device device) {
    double[] values = new Random(1).doubles(1000).toArray();
    for (ByteOrder order : ORDERS) {
      for (ByteBuffer buffer :
          List.of(ByteBuffer.allocate(8003), ByteBuffer.allocateDirect(8003))) {
        try (var array = device.allocate(double[].class, 1000)) {
          buffer.order(order).position(3).asDoubleBuffer().put(values);
          array.upload(buffer.asReadOnlyBuffer().order(order));
          assertThat(array.download()).isEqualTo(values);
          array.slice(1, 999).download(buffer);
          assertThat(buffer.position()).isEqualTo(3);
          assertThat(buffer.getDouble(3 + 8 * 998)).isEqualTo(values[999]);
        }
      }
    }
  }

  @OnEveryDevice
  void typedBuffersOfEveryKindMakeTheTrip(Device device) {
    byte[] bytes = new byte[80];
    new Random(2).nextBytes(bytes);
    Map<Class<?>, Function<ByteBuffer, java.nio.Buffer>> views =
        Map.of(
            float[].class,
            ByteBuffer::asFloatBuffer,
            int[].class,
            ByteBuffer::asIntBuffer,
            double[].class,
            ByteBuffer::asDoubleBuffer,
            long[].class,
            ByteBuffer::asLongBuffer,
            short[].class,
            ByteBuffer::asShortBuffer,
            char[].class,
            ByteBuffer::asCharBuffer);
    views.forEach(
        (type, view) -> {
          java.nio.Buffer source = view.apply(ByteBuffer.wrap(bytes).asReadOnlyBuffer());
          ByteBuffer typed = ByteBuffer.allocate(80);
          ByteBuffer plain = ByteBuffer.allocate(80);
          try (var array = device.allocate(type, source.remaining())) {
            array.upload(source);
            array.download(view.apply(typed));
            array.download(plain);
          }
          assertThat(typed.array()).isEqualTo(bytes).isEqualTo(plain.array());
        });
    try (var rows = device.upload(new int[][] {{0}, {}, {0, 0}})) {
      rows.upload(IntBuffer.wrap(new int[] {9, 1, 2, 3, 9}, 1, 3));
      assertThat(rows.download()).isDeepEqualTo(new int[][] {{1}, {}, {2, 3}});
    }
  }

  @OnEveryDevice
  void aBufferThatCannotServeIsRefused(Device device) {
    try (var array = device.upload(new int[] {1, 2})) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> array.upload(FloatBuffer.allocate(2)))
          .withMessage("The array holds int, but the buffer float");
      assertThatIllegalArgumentException().isThrownBy(() -> array.upload(IntBuffer.allocate(1)));
      assertThatThrownBy(() -> array.download(IntBuffer.allocate(2).asReadOnlyBuffer()))
          .isInstanceOf(ReadOnlyBufferException.class);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> device.queue().uploadAsync(ByteBuffer.allocateDirect(8), array))
          .withMessageContaining("native byte order");
      assertThat(array.download()).containsExactly(1, 2);
    }
  }

  @OnEveryDevice
  void aFileIsReadAndWrittenPastFourGibInEitherOrder(Device device) throws IOException {
    long position = (4L << 30) + 1;
    int[] values = new Random(3).ints(2_200_000).toArray();
    try (FileChannel file = open(StandardOpenOption.READ);
        var written = device.upload(values);
        var read = device.allocate(int[].class, values.length)) {
      for (ByteOrder order : ORDERS) {
        written.download(file, position, order);
        ByteBuffer last = ByteBuffer.allocate(4).order(order);
        file.read(last, file.size() - 4);
        assertThat(last.getInt(0)).isEqualTo(values[values.length - 1]);
        read.fill(0);
        read.upload(file, position, order);
        assertThat(Arrays.mismatch(read.download(), values)).isEqualTo(-1);
      }
      assertThat(file.position()).isZero();
    }
  }

  @OnEveryDevice
  void aFileThatCannotServeLeavesTheArrayAlone(Device device) throws IOException {
    ByteOrder order = ByteOrder.BIG_ENDIAN;
    try (var array = device.upload(new int[] {1, 2})) {
      try (FileChannel writeOnly = open(StandardOpenOption.WRITE)) {
        array.download(writeOnly, 0, order);
        assertThatIllegalStateException().isThrownBy(() -> array.upload(writeOnly, 0, order));
      }
      try (FileChannel file = FileChannel.open(folder.resolve("numbers"))) {
        assertThatThrownBy(() -> array.upload(file, 1, order))
            .isInstanceOf(EOFException.class)
            .hasMessage("The array needs 8 bytes from position 1, but the file has 8");
        assertThatIllegalStateException().isThrownBy(() -> array.download(file, 0, order));
      }
      assertThat(array.download()).containsExactly(1, 2);
    }
  }

  private FileChannel open(StandardOpenOption access) throws IOException {
    return FileChannel.open(
        folder.resolve("numbers"),
        access,
        StandardOpenOption.WRITE,
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.SPARSE);
  }
}
