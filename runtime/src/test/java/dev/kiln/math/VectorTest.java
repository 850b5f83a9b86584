package dev.kiln.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** Operations that combine or move lanes. {@link LanewiseTest} has the others. */
class VectorTest {
  private static final Int16 COUNTING =
      new Int16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

  @Test
  void loadsAndStoresAtAnyOffset() {
    float[] array = {0, 1, 2, 3, 4, 5};
    assertThat(Float4.load(array, 1)).isEqualTo(new Float4(1, 2, 3, 4));
    new Float2(8, 9).store(array, 3);
    assertThat(array).containsExactly(0, 1, 2, 8, 9, 5);
  }

  @Test
  void refusesAVectorThatIsPartlyOutsideItsArray() {
    for (int offset : new int[] {-1, 3, 6, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
      assertThatThrownBy(() -> Float4.load(new float[6], offset))
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
      assertThatThrownBy(() -> Byte4.splat((byte) 1).store(new byte[6], offset))
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    }
  }

  @Test
  void readsAndReplacesEachLane() {
    for (int lane = 0; lane < 16; lane++) {
      assertThat(COUNTING.get(lane)).isEqualTo(lane);
      int[] expected = new int[16];
      expected[lane] = 7;
      assertThat(Int16.splat(0).with(lane, 7)).isEqualTo(Int16.load(expected, 0));
    }
  }

  @Test
  void refusesALaneThatDoesNotExist() {
    assertThatThrownBy(() -> COUNTING.get(16))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessage("Int16 has lanes 0 to 15");
    assertThatThrownBy(() -> Float2.splat(0).with(-1, 0))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void shufflesModuloTheLaneCount() {
    assertThat(new Float4(10, 11, 12, 13).shuffle(new Int4(3, 3, 5, -2)))
        .isEqualTo(new Float4(13, 13, 11, 12));
    assertThat(COUNTING.shuffle(COUNTING.not())).isEqualTo(Int16.splat(15).sub(COUNTING));
  }

  @Test
  void splitsAndJoinsHalves() {
    assertThat(COUNTING.high().low()).isEqualTo(new Int4(8, 9, 10, 11));
    assertThat(Int16.of(COUNTING.low(), COUNTING.high())).isEqualTo(COUNTING);
  }

  @Test
  void masksChooseLanes() {
    Float4 a = new Float4(1, 5, Float.NaN, 2);
    Int4 mask = a.lt(Float4.splat(3));
    assertThat(Float4.select(mask, a, Float4.splat(9))).isEqualTo(new Float4(1, 9, 9, 2));
    assertThat(mask.any()).isTrue();
    assertThat(mask.all()).isFalse();
    assertThat(Int4.splat(0).any()).isFalse();
    assertThat(new Int4(1, 2, 4, 8).all()).isTrue();
  }

  @Test
  void sumsHalvesFirst() {
    assertThat(COUNTING.sum()).isEqualTo(120);
    // From left to right the first 1 would be lost.
    assertThat(new Float4(1e9f, 1, -1e9f, 1).sum()).isEqualTo(2);
  }

  @Test
  void findsTheExtremeLanes() {
    assertThat(COUNTING.with(9, -4).minLane()).isEqualTo(-4);
    assertThat(COUNTING.with(2, 40).toByte().maxLane()).isEqualTo((byte) 40);
    assertThat(new Float4(1, Float.NaN, 3, 4).maxLane()).isNaN();
  }

  @Test
  void sumsAndProductsOfBytesDoNotWrap() {
    Byte16 least = Byte16.splat(Byte.MIN_VALUE);
    assertThat(least.sum()).isEqualTo(-128 * 16);
    assertThat(least.dot(least)).isEqualTo(128 * 128 * 16);
    assertThat(least.toUnsignedInt()).isEqualTo(Int16.splat(128));
  }

  @Test
  void doesGeometry() {
    Double4 a = new Double4(1, 2, 3, 7);
    Double4 b = new Double4(4, 5, 6, 8);
    assertThat(a.dot(b)).isEqualTo(88);
    assertThat(a.cross(b)).isEqualTo(new Double4(-3, 6, -3, 0));
    assertThat(a.mix(b, 0.5)).isEqualTo(new Double4(2.5, 3.5, 4.5, 7.5));
    assertThat(a.clamp(2, 4)).isEqualTo(new Double4(2, 2, 3, 4));
    assertThat(new Float2(3, 4).length()).isEqualTo(5);
    assertThat(new Float2(3, 4).normalize()).isEqualTo(new Float2(0.6f, 0.8f));
    assertThat(Float2.splat(0).normalize()).isEqualTo(Float2.splat(0));
  }

  @Test
  void fmaRoundsOnce() {
    Float2 a = Float2.splat(1 + 0x1p-12f);
    assertThat(a.fma(a, a.mul(a).negate())).isEqualTo(Float2.splat(0x1p-24f));
  }

  @Test
  void shiftsStayInsideTheirLanes() {
    Byte2 bytes = new Byte2((byte) 0xF4, (byte) 0x34);
    assertThat(bytes.shiftRightUnsigned(4)).isEqualTo(new Byte2((byte) 0x0F, (byte) 0x03));
    assertThat(bytes.shiftRight(4)).isEqualTo(new Byte2((byte) -1, (byte) 0x03));
    assertThat(bytes.shiftLeft(4)).isEqualTo(Byte2.splat((byte) 0x40));
    assertThat(new Int2(-2, 4).shiftRightUnsigned(33)).isEqualTo(new Int2(Integer.MAX_VALUE, 2));
  }

  @Test
  void reinterpretsBits() {
    Int2 bits = new Int2(0x3F800000, 0x80000000);
    assertThat(new Float2(1, -0f).toBits()).isEqualTo(bits);
    assertThat(Float2.fromBits(bits)).isEqualTo(new Float2(1, -0f));
  }

  @Test
  void integerDivisionByZeroThrows() {
    assertThatThrownBy(() -> COUNTING.div(COUNTING)).isInstanceOf(ArithmeticException.class);
  }
}
