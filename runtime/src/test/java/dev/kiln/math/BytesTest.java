package dev.kiln.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BytesTest {
  private final Random random = new Random(1);

  @Test
  void loadsAsALittleEndianBufferDoes() {
    byte[] array = new byte[200];
    random.nextBytes(array);
    ByteBuffer buffer = ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = 0; at <= array.length - 8; at++) {
      assertThat(Bytes.loadShort(array, at)).isEqualTo(buffer.getShort(at));
      assertThat(Bytes.loadInt(array, at)).isEqualTo(buffer.getInt(at));
      assertThat(Bytes.loadLong(array, at)).isEqualTo(buffer.getLong(at));
      assertThat((Object) Bytes.loadHalf(array, at)).isEqualTo(Half.toFloat(buffer.getShort(at)));
      assertThat((Object) Bytes.loadFloat(array, at)).isEqualTo(buffer.getFloat(at));
      assertThat((Object) Bytes.loadDouble(array, at)).isEqualTo(buffer.getDouble(at));
    }
  }

  @Test
  void storesAsALittleEndianBufferDoes() {
    long value = 0x8192A3B4C5D6E7F8L;
    byte[] array = new byte[30];
    Bytes.storeShort(array, 1, (short) value);
    Bytes.storeInt(array, 3, (int) value);
    Bytes.storeLong(array, 7, value);
    Bytes.storeHalf(array, 15, -2);
    Bytes.storeFloat(array, 17, 0.1f);
    Bytes.storeDouble(array, 21, -0.1);
    ByteBuffer expected = ByteBuffer.allocate(30).order(ByteOrder.LITTLE_ENDIAN).position(1);
    expected.putShort((short) value).putInt((int) value).putLong(value);
    expected.putShort((short) 0xC000).putFloat(0.1f).putDouble(-0.1);
    assertThat(array).isEqualTo(expected.array());
  }

  @Test
  void refusesAValueThatIsPartlyOutside() {
    assertThatThrownBy(() -> Bytes.loadInt(new byte[6], 3))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertThatThrownBy(() -> Bytes.storeLong(new byte[16], -1, 0))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void multipliesPackedSignedBytes() {
    byte[] array = new byte[8];
    for (int round = 0; round < 200; round++) {
      random.nextBytes(array);
      int expected = round;
      for (int i = 0; i < 4; i++) {
        expected += array[i] * array[4 + i];
      }
      assertThat(Bytes.dot(Bytes.loadInt(array, 0), Bytes.loadInt(array, 4), round))
          .isEqualTo(expected);
    }
  }
}
